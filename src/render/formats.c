#include "render/formats.h"

#include <string.h>

#include "base/string.h"
#include "model/collection.h"
#include "reporter/json/write.h"

static void render_json(const struct rendering *rendering, const struct collection *collection)
{
    json_write(rendering->out, &report_shape, collection->reports.items[0].report);
}

static void render_comparison_json(const struct rendering *rendering,
                                   const struct comparison *comparison)
{
    json_write(rendering->out, &comparison_shape, comparison);
}

static const struct format formats[] = {
    {"text", ".txt", render_text, render_comparison_text, .groups_runs = true},
    {"json", ".json", render_json, render_comparison_json, .takes_one_report = true},
    {"markdown", ".md", render_markdown, render_comparison_markdown, .groups_runs = true},
    {"junit", ".xml", NULL, render_comparison_junit},
    {"html", ".html,.htm", render_html, render_comparison_html, .groups_runs = true},
    {"csv", ".csv", render_csv},
    {"samples-csv", NULL, render_samples_csv, .is_made_of = RAW_SAMPLES},
    {"events-csv", NULL, render_events_csv, .is_made_of = RAW_EVENTS},
    {"trace", ".trace", render_chrome_trace, .is_made_of = RAW_EVENTS},
    {"gbench", NULL, render_gbench, .takes_one_report = true},
    {"prometheus", ".prom", render_prometheus, .groups_runs = true},
};

const struct format *const format_text = &formats[0];
const struct format *const format_json = &formats[1];

static bool can_hold(const struct format *format, enum input_kind kind)
{
    if (kind == INPUT_REPORTS)
        return format->render_reports != NULL;
    return format->render_comparison != NULL;
}

const struct format *format_of_path(enum input_kind kind, const char *path)
{
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
        char extension[16];
        const char *rest = format->extensions;

        while (path && string_next_item(&rest, ',', extension, sizeof extension))
            if (can_hold(format, kind) && string_ends_with_any_case(path, extension))
                return format;
    }
    return NULL;
}

bool format_choose(enum input_kind kind, const char *name, const char *path,
                   const struct format **format, struct error *error)
{
    if (!name) {
        const struct format *promised = format_of_path(kind, path);
        *format = promised ? promised : format_text;
        return true;
    }

    char names[256] = "";
    for (const struct format *known = formats; known < formats + COUNT_OF(formats); known++) {
        if (!can_hold(known, kind))
            continue;

        if (string_equal_any_case(name, known->name)) {
            *format = known;
            return true;
        }

        const size_t used = strlen(names);
        string_format(names + used, sizeof names - used, "%s%s", used ? ", " : "", known->name);
    }

    return FAIL(error, ERROR_USAGE, "%s no format '%s'; choose from %s",
                kind == INPUT_REPORTS ? "there is" : "a comparison has", name, names);
}

const char *format_misses(const struct format *format, const struct report *report)
{
    bool holds[] = {[NO_RAW_DATA] = true, [RAW_SAMPLES] = false, [RAW_EVENTS] = false};

    FOR_EACH (const struct device_report, device, &report->devices) {
        holds[RAW_EVENTS] |= device->events.count > 0;
        FOR_EACH (const struct result, result, &device->results)
            holds[RAW_SAMPLES] |= result->samples.count > 0;
    }

    if (holds[format->is_made_of] || report->devices.count == 0)
        return NULL;
    return format->is_made_of == RAW_SAMPLES ? "samples" : "events";
}

bool format_render(const struct format *format, const struct rendering *rendering,
                   struct render_input input, struct error *error)
{
    TRY(arena_check(rendering->arena, error));

    if (input.comparison)
        format->render_comparison(rendering, input.comparison);
    else if (!format->takes_one_report || input.collection->reports.count == 1)
        format->render_reports(rendering, input.collection);
    else
        return FAIL(error, ERROR_USAGE, "the format %s holds one report, and %zu were given",
                    format->name, input.collection->reports.count);

    TRY(arena_check(rendering->arena, error));
    return text_check(rendering->out, error);
}
