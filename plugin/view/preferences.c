#include "view/preferences.h"

#include "base/xml.h"

typedef struct {
    const char *section, *name;
    bool *flag;
    int *number;
} Setting;

Preferences preferences_default(void)
{
    return (Preferences){.fill_state_gaps = true,
                         .timeline_decimals = 2,
                         .histogram_decimals = 2,
                         .column_count = 200,
                         .horizontal = true,
                         .shows_empty_columns = true,
                         .short_labels = true,
                         .fits_columns = true,
                         .fits_planes = true};
}

static void read_setting(const Setting *setting, const XmlElement *node)
{
    int64_t number;
    if (!g_ascii_string_to_signed(node->text, 10, 0, INT32_MAX, &number, NULL))
        return;
    if (setting->flag)
        *setting->flag = number != 0;
    else
        *setting->number = (int)number;
}

static void read_element(Preferences *to, const XmlElement *parent)
{
    const Setting settings[] = {
        {"global", "fill_state_gaps", &to->fill_state_gaps},
        {"timeline", "decimal_precision", .number = &to->timeline_decimals},
        {"timeline", "color", .number = &to->colour_mode},
        {"histogram", "cell_decimal_precision", .number = &to->histogram_decimals},
        {"histogram", "number_of_columns", .number = &to->column_count},
        {"histogram", "view_horizontal", &to->horizontal},
        {"histogram", "view_empty_columns", &to->shows_empty_columns},
        {"histogram", "cell_scientific_notation", &to->scientific},
        {"histogram", "column_short_labels", &to->short_labels},
        {"histogram", "autofit_control_scale", &to->fits_columns},
        {"histogram", "autofit_control_scale_zero", &to->fits_columns_to_zero},
        {"histogram", "autofit_third_dimension_scale", &to->fits_planes},
    };
    for (const XmlElement *node = parent->children; node; node = node->next) {
        for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
            if (xml_is(parent, settings[i].section) && xml_is(node, settings[i].name))
                read_setting(&settings[i], node);
        read_element(to, node);
    }
}

Preferences preferences_read(Job *job)
{
    Preferences preferences = preferences_default();
    g_autofree char *path = g_build_filename(g_get_home_dir(), ".paraver", "paraver.xml", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return preferences;
    g_autoptr(GError) error = NULL;
    g_autoptr(XmlDocument) document = xml_read(job, path, &error);
    if (document)
        read_element(&preferences, document->root);
    else
        job_note(job, "%s; using Paraver's default preferences", error->message);
    return preferences;
}
