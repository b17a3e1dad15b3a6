#include "render/text/trace.h"

#include <math.h>
#include <string.h>

#include "base/utf8.h"
#include "model/collection.h"
#include "render/text/layout.h"
#include "render/wording/report.h"

enum { NAME_WIDTH = 26, COUNT_WIDTH = 9, NUMBER_WIDTH = 10, BAR_WIDTH = 40 };
enum { NAMES_SHOWN = 10, CALLS_SHOWN = 4 };

/* A call is listed if it took this share of the longest one's time. */
#define NOTABLE_SHARE 0.02

static void begin_time_line(const struct rendering *rendering, size_t depth, const char *label,
                            const struct result *result)
{
    const size_t indent = 2 + 2 * depth;

    text_repeat(rendering->out, " ", indent);
    layout_left(rendering, NAME_WIDTH + COUNT_WIDTH + 2 - indent, label);
    layout_right(rendering, NUMBER_WIDTH, wording_median(result).text);
}

static void add_part(const struct rendering *rendering, const struct trace_total *part,
                     double whole_ns)
{
    begin_time_line(rendering, part->depth, part->result->label, part->result);

    if (part->result->status == RESULT_OK && whole_ns > 0) {
        const double share = fmax(0, fmin(part->time_ns / whole_ns, 1));
        layout_right(rendering, COUNT_WIDTH - 1, number_percent(share).text);
        text_add(rendering->out, "  ");
        text_repeat(rendering->out, part->depth > 1 ? "░" : "█", (size_t)round(BAR_WIDTH * share));
    }
    layout_end_line(rendering);
}

static void add_time_table(const struct rendering *rendering, const struct device_summary *summary)
{
    const struct result *start_up = summary->trace.start_up;
    const struct result *whole = summary->trace.whole;
    if (!whole)
        return;

    text_add(rendering->out, "\n");
    if (start_up) {
        begin_time_line(rendering, 0, "Start-up", start_up);
        layout_end_line(rendering);
    }

    begin_time_line(rendering, 0, summary->trace.whole_title, whole);
    layout_end_line(rendering);

    const struct trace_totals parts = summary->trace.parts;
    FOR_EACH (const struct trace_total, part, &parts)
        if (!part->is_minor || rendering->verbose)
            add_part(rendering, part, whole->median);
}

/* Kernels often differ only in how their names end. */
static const char *shorten(struct arena *arena, const char *name, size_t width)
{
    const size_t length = strlen(name);
    const size_t half = (width - 1) / 2;

    if (length <= width || utf8_width(name) != length)
        return name;
    return arena_format(arena, "%.*s…%s", (int)(width - 1 - half), name, name + length - half);
}

static const char *const columns[] = {"runs", "enqueue", "on driver", "idle"};

static struct number_text size_of(const struct trace_total *total)
{
    return isnan(total->bytes) ? number_fixed(total->work_items, 0) : number_size(total->bytes);
}

static void add_name_row(const struct rendering *rendering, struct trace_total total)
{
    const struct result *run = total.result;

    text_add(rendering->out, "    ");
    layout_left(rendering, NAME_WIDTH - 2, shorten(rendering->arena, run->label, NAME_WIDTH - 2));
    layout_right(rendering, COUNT_WIDTH, number_fixed(total.count, 0).text);
    layout_right(rendering, NUMBER_WIDTH, number_duration(total.time_ns).text);
    layout_right(rendering, NUMBER_WIDTH, size_of(&total).text);

    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const struct result *result =
            (const struct result *[]){run, total.enqueue, total.driver_wait, total.idle_before}[i];
        layout_right(rendering, NUMBER_WIDTH, result ? wording_median(result).text : "-");
    }
    layout_end_line(rendering);
}

static void add_name_table(const struct rendering *rendering, const struct device_summary *summary)
{
    const struct trace_totals rows = summary->trace.commands;

    text_add(rendering->out, "\n  ");
    layout_left(rendering, NAME_WIDTH, "Commands, with medians");
    layout_right(rendering, COUNT_WIDTH, "count");
    layout_right(rendering, NUMBER_WIDTH, "in all");
    layout_right(rendering, NUMBER_WIDTH, "size");
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        layout_right(rendering, NUMBER_WIDTH, columns[i]);
    layout_end_line(rendering);

    for (size_t i = 0; i < rows.count && (i < NAMES_SHOWN || rendering->verbose); i++)
        add_name_row(rendering, rows.items[i]);
    if (rows.count > NAMES_SHOWN && !rendering->verbose)
        text_format(rendering->out, "    and %zu more with --verbose\n", rows.count - NAMES_SHOWN);
}

static void add_items(const struct rendering *rendering, const char *heading,
                      const struct strings *items)
{
    if (items->count == 0)
        return;

    text_add(rendering->out, "    ");
    layout_left(rendering, NUMBER_WIDTH, heading);
    layout_items(rendering, NUMBER_WIDTH + 4, items);
}

static void add_calls(const struct rendering *rendering, struct trace_totals calls,
                      const char *heading)
{
    struct strings items = {0};

    FOR_EACH (const struct trace_total, call, &calls)
        if (items.count < CALLS_SHOWN && call->time_ns >= NOTABLE_SHARE * calls.items[0].time_ns)
            LIST_PUSH(rendering->arena, &items,
                      arena_format(rendering->arena, "%s %s", call->result->label,
                                   number_duration(call->time_ns).text));
    add_items(rendering, heading, &items);
}

static void add_medians(const struct rendering *rendering, struct result_group group,
                        const char *heading)
{
    struct strings items = {0};
    FOR_EACH (const struct result *, result, &group)
        LIST_PUSH(rendering->arena, &items,
                  arena_format(rendering->arena, "%s %s (%zu×)", (*result)->label,
                               wording_median(*result).text, (*result)->count));
    add_items(rendering, heading, &items);
}

void text_trace(const struct rendering *rendering, const struct device_summary *summary)
{
    const char *answer = summary->trace.answer;
    if (answer) {
        text_add(rendering->out, "\n  ");
        layout_paragraph(rendering, 2, STYLE_BOLD, answer);
    }

    add_time_table(rendering, summary);
    add_name_table(rendering, summary);

    if (answer) {
        text_add(rendering->out, "\n  Longest calls, in all\n");
        add_calls(rendering, summary->trace.start_up_calls, "start-up");
        add_calls(rendering, summary->trace.steady_calls, "steady");
    }

    if (!answer || rendering->verbose) {
        text_add(rendering->out, "\n  Medians\n");
        add_medians(rendering, summary->trace.idle_times, "idle");
        add_medians(rendering, summary->trace.host_times, "host in");
    }
}
