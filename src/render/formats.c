#include "render/formats.h"

#include <string.h>

#include "base/string.h"
#include "render/export/export.h"
#include "render/views/views.h"
#include "reporter/json/write.h"
#include "workload/workload.h"

static void export_json(const struct rendering *rendering, const struct collection *collection)
{
    json_write(rendering->out, &report_shape, collection->reports.items[0].report);
}

static void export_comparison_json(const struct rendering *rendering,
                                   const struct comparison *comparison)
{
    json_write(rendering->out, &comparison_shape, comparison);
}

static void export_workload_json(struct arena *arena, const struct workload *workload,
                                 struct text *out)
{
    (void)arena;
    json_write(out, &workload_shape, workload);
}

static const struct format formats[] = {
    {"text", ".txt", &text_printer, .groups_runs = true},
    {"json", ".json", NULL, export_json, export_comparison_json, .takes_one_report = true},
    {"markdown", ".md", &markdown_printer, .groups_runs = true},
    {"junit", ".xml", .export_comparison = export_junit},
    {"html", ".html,.htm", &html_printer, .groups_runs = true},
    {"csv", ".csv", .export_reports = export_results_csv, .groups_runs = true,
     .shows_every_run = true},
    {"samples-csv", .export_reports = export_samples_csv, .is_made_of = RAW_SAMPLES},
    {"events-csv", .export_reports = export_events_csv, .is_made_of = RAW_EVENTS},
    {"trace", ".trace", .export_reports = export_chrome_trace, .is_made_of = RAW_EVENTS},
    {"gbench", .export_reports = export_gbench, .takes_one_report = true},
    {"prometheus", ".prom", .export_reports = export_prometheus, .groups_runs = true},
    {"workload", .export_workload = export_workload_json, .takes_one_report = true},
    {"c", ".c", .export_workload = workload_write_c, .takes_one_report = true},
};

const struct format *const format_text = &formats[0];
const struct format *const format_json = &formats[1];

static bool can_hold(const struct format *format, enum input_kind kind)
{
    if (kind == INPUT_REPORTS)
        return format->printer || format->export_reports || format->export_workload;
    return format->printer || format->export_comparison;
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

static void print(const struct printer *printer, const struct rendering *rendering,
                  struct render_input input)
{
    struct document document;
    document_init(&document, rendering->arena,
                  (struct medium){printer->has_folds, printer->has_pictures, rendering->verbose});

    if (input.comparison)
        view_comparison(&document, input.comparison);
    else if (input.scan)
        view_scan(&document, input.scan);
    else
        view_reports(&document, input.collection);

    /* Where memory ran out, the document has holes that no printer expects. */
    if (!rendering->arena->failed)
        printer->print(rendering, &document);
}

/* The one that it measured, or the loop of a trace on the device that has the longest. */
static const struct workload *workload_in(const struct report *report)
{
    const struct workload *found = &report->plan.workload;
    FOR_EACH (const struct device_report, device, &report->devices)
        if (device->workload.steps.count > found->steps.count)
            found = &device->workload;
    return found;
}

static MUST_CHECK bool export_workload(const struct format *format,
                                       const struct rendering *rendering, struct render_input input,
                                       struct error *error)
{
    const struct workload *held = input.workload;
    if (!held)
        held = workload_in(input.collection->reports.items[0].report);
    if (!held->format)
        return FAIL(
            error, ERROR_USAGE,
            "the report holds no workload; `cllatency trace` records one from version 1.2 on");

    struct workload workload = workload_copy(rendering->arena, held);
    TRY(arena_check(rendering->arena, error));
    TRY(workload_check(rendering->arena, &workload, error));

    const struct workload_kernel *from_file = workload_first_file(&workload);
    if (format->export_workload == workload_write_c && from_file && !from_file->source)
        return FAIL(error, ERROR_USAGE,
                    "a report holds no source; use --format workload, save that beside %s, and "
                    "give it to --format c",
                    from_file->file);

    format->export_workload(rendering->arena, &workload, rendering->out);
    return true;
}

bool format_render(const struct format *format, const struct rendering *rendering,
                   struct render_input input, struct error *error)
{
    TRY(arena_check(rendering->arena, error));

    if (format->takes_one_report && input.collection && input.collection->reports.count != 1)
        return FAIL(error, ERROR_USAGE, "the format %s holds one report, and %zu were given",
                    format->name, input.collection->reports.count);

    if (format->printer)
        print(format->printer, rendering, input);
    else if (format->export_workload)
        TRY(export_workload(format, rendering, input, error));
    else if (input.comparison)
        format->export_comparison(rendering, input.comparison);
    else
        format->export_reports(rendering, input.collection);

    TRY(arena_check(rendering->arena, error));
    return text_check(rendering->out, error);
}
