#include "reporter/text/trace.h"

#include <math.h>
#include <string.h>

#include "base/string.h"
#include "base/utf8.h"
#include "model/trace.h"
#include "reporter/text/layout.h"
#include "reporter/wording/report.h"

enum { NAME_WIDTH = 28, COUNT_WIDTH = 9, NUMBER_WIDTH = 12, BAR_WIDTH = 40, NAMES_SHOWN = 10 };

static void span_table(const struct rendering *rendering, const struct device_report *device)
{
    const struct result *span = wording_headline(device);
    if (!span)
        return;

    text_add(rendering->out, "\n  ");
    layout_left(rendering, NAME_WIDTH + COUNT_WIDTH, "First enqueue to last end, by stamps");
    layout_right(rendering, NUMBER_WIDTH, wording_median(span).text);
    layout_end_line(rendering);

    FOR_EACH (const struct result, part, &device->results) {
        if (!string_equal(part->part_of, span->id) || span->status != RESULT_OK)
            continue;

        const double share = fmax(0, fmin(part->median / span->median, 1));
        text_add(rendering->out, "    ");
        layout_left(rendering, NAME_WIDTH + COUNT_WIDTH - 2, part->label);
        layout_right(rendering, NUMBER_WIDTH, wording_median(part).text);
        if (part->status == RESULT_OK && span->median > 0) {
            layout_right(rendering, COUNT_WIDTH - 2, number_percent(share).text);
            text_add(rendering->out, "  ");
            text_repeat(rendering->out, "█", (size_t)round(BAR_WIDTH * share));
        }
        layout_end_line(rendering);
    }
}

/* A name's row is led by the time for which the device was idle before such commands. */
struct row {
    const struct result *idle;
    double total_ns;
};

LIST_TYPE(rows, struct row);

static int compare_rows(const void *left_row, const void *right_row)
{
    const struct row *left = left_row;
    const struct row *right = right_row;

    /* An unknown total counts as 0. */
    if (fmax(left->total_ns, 0) != fmax(right->total_ns, 0))
        return fmax(left->total_ns, 0) < fmax(right->total_ns, 0) ? 1 : -1;
    return (left->idle > right->idle) - (left->idle < right->idle);
}

static const struct {
    const char *series;
    const char *heading;
} columns[] = {
    {TRACE_SERIES("enqueue"), "enqueue"},
    {TRACE_SERIES("driver_wait"), "on driver"},
    {TRACE_SERIES("start_to_end"), "runs"},
    {TRACE_SERIES("idle_before"), "idle before"},
};

/* Kernels often differ only in how their names end. */
static const char *shorten(struct arena *arena, const char *name, size_t width)
{
    const size_t length = strlen(name);
    const size_t half = (width - 1) / 2;

    if (length <= width || utf8_width(name) != length)
        return name;
    return arena_format(arena, "%.*s…%s", (int)(width - 1 - half), name, name + length - half);
}

static void name_row(const struct rendering *rendering, const struct device_report *device,
                     struct row row)
{
    text_add(rendering->out, "    ");
    layout_left(rendering, NAME_WIDTH - 2,
                shorten(rendering->arena, row.idle->label, NAME_WIDTH - 2));
    layout_right(rendering, COUNT_WIDTH,
                 number_fixed(properties_number(&row.idle->observed, TRACE_COMMANDS_KEY), 0).text);

    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const struct result *result = trace_sibling(&device->results, row.idle, columns[i].series);
        layout_right(rendering, NUMBER_WIDTH, result ? wording_median(result).text : "-");
    }

    layout_right(rendering, NUMBER_WIDTH + 1, number_duration(row.total_ns).text);
    layout_end_line(rendering);
}

static void name_table(const struct rendering *rendering, const struct device_report *device)
{
    struct rows rows = {0};
    FOR_EACH (const struct result, result, &device->results)
        if (trace_is_of_one_name(result, TRACE_SERIES("idle_before")))
            LIST_PUSH(
                rendering->arena, &rows,
                ((struct row){result, properties_number(&result->observed, TRACE_TOTAL_KEY)}));
    LIST_SORT(&rows, compare_rows);

    text_add(rendering->out, "\n  ");
    layout_left(rendering, NAME_WIDTH, "Medians for each command");
    layout_right(rendering, COUNT_WIDTH, "count");
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        layout_right(rendering, NUMBER_WIDTH, columns[i].heading);
    layout_right(rendering, NUMBER_WIDTH + 1, "idle in all");
    layout_end_line(rendering);

    for (size_t i = 0; i < rows.count && (i < NAMES_SHOWN || rendering->verbose); i++)
        name_row(rendering, device, rows.items[i]);
    if (rows.count > NAMES_SHOWN && !rendering->verbose)
        text_format(rendering->out, "    and %zu more with --verbose\n", rows.count - NAMES_SHOWN);
}

static void series_line(const struct rendering *rendering, const struct device_report *device,
                        const char *series, const char *heading)
{
    struct strings items = {0};
    FOR_EACH (const struct result, result, &device->results)
        if (string_equal(result->series, series) && result->status == RESULT_OK)
            LIST_PUSH(rendering->arena, &items,
                      arena_format(rendering->arena, "%s %s (%zu×)", result->label,
                                   wording_median(result).text, result->count));
    if (items.count == 0)
        return;

    text_add(rendering->out, "  ");
    layout_left(rendering, NUMBER_WIDTH - 2, heading);
    layout_items(rendering, NUMBER_WIDTH, &items);
}

void text_trace(const struct rendering *rendering, const struct device_report *device)
{
    span_table(rendering, device);
    name_table(rendering, device);

    text_add(rendering->out, "\n");
    series_line(rendering, device, TRACE_SERIES("idle"), "idle");
    series_line(rendering, device, TRACE_SERIES("host"), "host in");
}
