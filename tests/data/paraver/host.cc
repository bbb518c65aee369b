/* host STEP...: uses the toy kernel as Paraver uses its own. main lists the steps. */
#include "kernel.h"

#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <unistd.h>

using Registry = FunctionManagement<SemanticFunction>;

static void print_menus()
{
    for (size_t group = 0; group < Registry::inst->groups.size(); group++)
        for (auto *function : Registry::inst->groups[group])
            printf("%s: %s\n", Registry::inst->group_names[group].c_str(),
                   function->getName().c_str());
}

/* In paramedir's format. */
static void print_thread(KSingleWindow &window, ThreadNumber thread, KRecordList &flags)
{
    const char *name = std::next(window.trace->threads.begin(), thread)->first.c_str();
    auto end = window.trace->threadBegin(thread);
    do {
        auto begin = end;
        SemanticInfo info = {nullptr, &begin};
        double value = window.function->execute(&info);
        for (end.at++; !end.isNull(); end.at++) {
            if (!window.filter->passFilter(&end))
                continue;
            if (end.at->kind == EVENT)
                flags.insert(&window, &end);
            if (window.function->validRecord(&end))
                break;
        }
        if (end.getTime() > begin.getTime())
            printf("%s\t%.2f\t%.2f\t%.2f\n", name, begin.getTime() / 1000,
                   (end.getTime() - begin.getTime()) / 1000, value);
    } while (!end.isNull());
}

/* Like Paraver's OpenMP build, it runs a clone of the window, and that gets no init. */
static void print_timeline(KTrace *trace, const char *function, long only_type, KRecordList &flags)
{
    KSingleWindow window(trace, Registry::inst->by_name.at(function), only_type);
    window.function->init(&window);
    KSingleWindow clone(trace, window.function, only_type);
    for (ThreadNumber thread = 0; thread < (ThreadNumber)trace->threads.size(); thread++)
        print_thread(clone, thread, flags);
}

static void print_label(const char *function, double value)
{
    TimelineProxy timeline = {{Registry::inst->by_name.at(function)}};
    puts(LabelConstructor::semanticLabel(&timeline, value, true, 2, false).c_str());
}

static void print_hints(WorkspaceManager &manager)
{
    std::vector<std::string> names;
    size_t distributed_count = 0;
    manager.getMergedWorkspaces({}, {}, names, distributed_count);
    for (size_t i = 0; i < distributed_count; i++) {
        const Workspace &workspace = manager.distributed[names[i]];
        for (size_t j = 0; workspace.kind == WorkspaceType::STATES && j < workspace.hints.size();
             j++)
            printf("%s\t%s\t%s\n", names[i].c_str(), workspace.hints[j].second.c_str(),
                   workspace.hints[j].first.c_str());
    }
    if (!manager.users.empty() || names.back() != "Mine")
        puts("the user's workspaces changed");
}

static void load(std::vector<KTrace *> &traces, const char *path, bool stopped)
{
    KProgressController progress = {{stopped}};
    try {
        traces.push_back(new KTrace(path, &progress, false, 0));
    } catch (const std::runtime_error &error) {
        puts(error.what());
    }
}

int main(int, char **word)
{
    createSemantic();
    std::vector<KTrace *> traces; /* steps are about the last */
    long only_type = 0;
    KRecordList flags;
    WorkspaceManager manager;
    while (*++word) {
        std::string step = *word;
        if (step == "menus") {
            print_menus();
        } else if (step == "hints") {
            print_hints(manager);
        } else if (step == "load" || step == "load-part") {
            load(traces, *++word, step == "load-part");
        } else if (step == "unload") {
            delete traces.back();
            traces.pop_back();
        } else if (step == "filter") {
            only_type = std::stol(*++word);
        } else if (step == "show") {
            print_timeline(traces.back(), *++word, only_type, flags);
        } else if (step == "flags") {
            for (long type : flags.event_types)
                printf("%ld\n", type);
        } else if (step == "label") {
            print_label(word[1], std::stod(word[2]));
            word += 2;
        } else if (step == "cd" ? chdir(*++word) != 0 : step != "run" || system(*++word) != 0) {
            return 1;
        }
    }
}
