#include "reporter/formats.h"

#include <string.h>

#include "base/string.h"
#include "reporter/exports.h"
#include "reporter/json/write.h"

static void render_json(const struct rendering *rendering, const struct reports *reports)
{
    json_write(rendering->out, &report_shape, &reports->items[0]);
}

static const struct format formats[] = {
    {"text", ".txt", false, render_text},
    {"json", ".json", true, render_json},
    {"markdown", ".md", false, render_markdown},
    {"html", ".html,.htm", false, render_html},
    {"csv", ".csv", false, render_csv},
    {"samples-csv", NULL, false, render_samples_csv, RAW_SAMPLES},
    {"events-csv", NULL, false, render_events_csv, RAW_EVENTS},
    {"trace", ".trace", false, render_chrome_trace, RAW_EVENTS},
    {"gbench", NULL, true, render_gbench},
};

const struct format *format_of_path(const char *path)
{
    const char *extension = path ? strrchr(path, '.') : NULL;
    for (size_t i = 0; extension && i < COUNT_OF(formats); i++) {
        char known[16];
        for (const char *rest = formats[i].extensions;
             string_next_item(&rest, ',', known, sizeof known);)
            if (string_equal_any_case(extension, known))
                return &formats[i];
    }
    return NULL;
}

bool format_choose(const char *name, const char *path, const struct format **format,
                   struct error *error)
{
    if (!name) {
        *format = format_of_path(path) ? format_of_path(path) : &formats[0];
        return true;
    }
    for (*format = formats; *format < formats + COUNT_OF(formats); ++*format)
        if (string_equal_any_case(name, (*format)->name))
            return true;
    struct text names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        text_format(&names, "%s%s", i > 0 ? ", " : "", formats[i].name);
    error_set(error, ERROR_USAGE, "there is no format '%s'; choose from %s", name,
              text_string(&names));
    text_release(&names);
    return false;
}

const char *format_misses(const struct format *format, const struct report *report)
{
    bool holds[] = {[NO_RAW_DATA] = true, [RAW_SAMPLES] = false, [RAW_EVENTS] = false};
    FOR_EACH (const struct device_report, device, &report->devices) {
        holds[RAW_EVENTS] |= device->events.count > 0;
        FOR_EACH (const struct result, result, &device->results)
            holds[RAW_SAMPLES] |= result->samples.count > 0;
    }
    if (holds[format->is_made_of])
        return NULL;
    return format->is_made_of == RAW_SAMPLES ? "samples" : "events";
}

bool format_render(const struct format *format, const struct rendering *rendering,
                   const struct reports *reports, struct error *error)
{
    if (format->takes_one_report && reports->count != 1)
        return FAIL(error, ERROR_USAGE, "the format %s holds one report, and %zu were given",
                    format->name, reports->count);
    format->render(rendering, reports);
    return arena_check(rendering->arena, error) && text_check(rendering->out, error);
}
