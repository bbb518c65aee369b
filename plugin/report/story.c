#include "report/story.h"

#include "report/html.h"
#include "report/pop_plot.h"
#include "report/profile_report.h"

enum {
    PROFILE_ROWS = 50,
};

bool story_want(Trace *trace, GError **error)
{
    trace->wants.split = SPLIT_NOTHING; /* the profile is summed in one place */
    return pop_want(trace, &(PopOptions){0}, error) &&
           profile_want(trace, &(RooflineOptions){0}, error);
}

static void append_pop(const Trace *trace, GString *page, GError **error)
{
    g_autoptr(PopRun) run = pop_run_new(trace, &(PopOptions){0}, error);
    if (run) {
        g_autoptr(Pop) pop = pop_new(&run, 1, (PopChoices){0});
        pop_write_html(pop, page);
    }
}

static void append_profile(const Trace *trace, GString *page, GError **error)
{
    g_autoptr(Profile) profile = profile_new(trace, &(RooflineOptions){0}, true, error);
    if (profile) {
        g_autoptr(Facts) facts = profile_facts(profile);
        g_autoptr(Table) table = profile_table(profile, true, PROFILE_ROWS);
        facts_write_html(facts, page);
        table_write_html(table, PROFILE_ROWS, page);
    }
}

bool story_append(const Trace *trace, GString *page, GError **error)
{
    static const struct {
        const char *heading;
        void (*append)(const Trace *trace, GString *page, GError **error);
    } sections[] = {{"Parallel efficiency of the whole trace", append_pop},
                    {"Profile of the whole trace", append_profile}};
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        g_autoptr(GError) obstacle = NULL;
        html_heading(page, sections[i].heading);
        sections[i].append(trace, page, &obstacle);
        if (obstacle)
            html_paragraph(page, obstacle->message);
    }
    return pool_check(trace->job->pool, error);
}
