#include "reporter/text/results.h"

#include <math.h>

#include "base/string.h"
#include "base/utf8.h"
#include "reporter/text/layout.h"
#include "reporter/text/trace.h"
#include "reporter/wording/report.h"

enum {
    LABEL_WIDTH = 28,
    ID_WIDTH = 44,
    NUMBER_WIDTH = 12,
    INTERVAL_WIDTH = 13,
    BAR_WIDTH = 30,
    GROUP_WIDTH = 14
};

static void table_head(const struct rendering *rendering, size_t width, const char *title)
{
    text_add(rendering->out, "\n  ");
    layout_left(rendering, width, title);
    layout_right(rendering, NUMBER_WIDTH, "median");
    layout_right(rendering, INTERVAL_WIDTH, "95%");
    layout_right(rendering, NUMBER_WIDTH, "p99");
}

static void table_figures(const struct rendering *rendering, const struct result *result)
{
    layout_right(rendering, NUMBER_WIDTH, wording_median(result).text);
    if (result->status != RESULT_OK)
        return;
    layout_right(rendering, INTERVAL_WIDTH, wording_interval(rendering->arena, result));
    layout_right(rendering, NUMBER_WIDTH, wording_value(result->unit, result->p99).text);
}

struct stack {
    const struct device_report *device;
    double whole_ns;
    size_t depth;
    double offset_ns;
};

static size_t bar_cells(const struct stack *stack, double time_ns)
{
    return (size_t)fmax(0, fmin(BAR_WIDTH, round(BAR_WIDTH * time_ns / stack->whole_ns)));
}

/* Each part's bar begins where the one before ends. */
static void stack_rows(const struct rendering *rendering, struct stack stack,
                       const struct result *result)
{
    text_repeat(rendering->out, " ", 4 + 2 * stack.depth);
    layout_left(rendering, LABEL_WIDTH - 2 - 2 * stack.depth, string_or(result->label, result->id));
    table_figures(rendering, result);
    if (result->status == RESULT_OK && stack.whole_ns > 0) {
        const size_t length = bar_cells(&stack, result->median);
        text_repeat(rendering->out, " ",
                    2 + bar_cells(&stack, fmin(stack.offset_ns, stack.whole_ns - result->median)));
        text_repeat(rendering->out, length > 0 ? "█" : "▏", length > 0 ? length : 1);
    }
    layout_end_line(rendering);
    stack.depth++;
    FOR_EACH (const struct result, part, &stack.device->results) {
        if (string_equal(part->part_of, result->id)) {
            stack_rows(rendering, stack, part);
            stack.offset_ns += fmax(part->median, 0);
        }
    }
}

static void headline_table(const struct rendering *rendering, const struct device_report *device,
                           const struct result *headline)
{
    const char *kernel = properties_text(&headline->parameters, "kernel");
    table_head(rendering, LABEL_WIDTH,
               kernel ? arena_format(rendering->arena, "One launch, %s kernel", kernel)
                      : headline->experiment);
    layout_end_line(rendering);
    FOR_EACH (const struct result, result, &device->results)
        if (!result->part_of && string_equal(result->experiment, headline->experiment))
            stack_rows(rendering, (struct stack){.device = device, .whole_ns = headline->median},
                       result);
}

static int interest(const struct result *result)
{
    if (result->status != RESULT_OK || result->part_of)
        return 0;
    return result->role == ROLE_PRIMARY ? 3 : result->series ? 2 : 1;
}

static bool is_in_group(const struct result *result, const struct result *leader)
{
    return interest(result) > 0 && string_equal(result->experiment, leader->experiment) &&
           string_equal(result->series, leader->series);
}

/* One series stands for an experiment, and its fitted line, if it has one, for a curve. */
static struct strings experiment_items(struct arena *arena, const struct device_report *device,
                                       const struct result *leader)
{
    FOR_EACH (const struct result, result, &device->results)
        if (string_equal(result->experiment, leader->experiment) &&
            interest(result) > interest(leader))
            leader = result;
    bool has_fit = false;
    FOR_EACH (const struct result, result, &device->results)
        has_fit |= is_in_group(result, leader) && isnan(result->x);
    struct strings items = {0};
    FOR_EACH (const struct result, result, &device->results)
        if (is_in_group(result, leader) && (isnan(result->x) || !has_fit))
            LIST_PUSH(arena, &items,
                      arena_format(arena, "%s %s", string_or(result->label, result->id),
                                   wording_median(result).text));
    if (items.count == 0)
        LIST_PUSH(arena, &items, result_status_names[leader->status]);
    else if (leader->clock != ON_HOST_CLOCK)
        LIST_PUSH(arena, &items,
                  arena_format(arena, "by the %s clock", result_clock_names[leader->clock]));
    else if (leader->series && leader->role == ROLE_PRIMARY &&
             !string_equal(leader->series, leader->experiment))
        LIST_PUSH(arena, &items, leader->description);
    return items;
}

static void experiment_lines(const struct rendering *rendering, const struct device_report *device,
                             const struct result *headline)
{
    struct strings shown = {0};
    FOR_EACH (const struct result, result, &device->results) {
        if (strings_has(&shown, result->experiment) ||
            (headline && string_equal(result->experiment, headline->experiment)))
            continue;
        text_add(rendering->out, shown.count == 0 ? "\n  " : "  ");
        LIST_PUSH(rendering->arena, &shown, result->experiment);
        layout_left(rendering, GROUP_WIDTH - 4, result->experiment);
        const struct strings items = experiment_items(rendering->arena, device, result);
        layout_items(rendering, GROUP_WIDTH - 2, &items);
    }
}

static void full_table(const struct rendering *rendering, const struct device_report *device)
{
    table_head(rendering, ID_WIDTH, "result");
    text_add(rendering->out, "  clock    count\n");
    FOR_EACH (const struct result, result, &device->results) {
        text_add(rendering->out, "  ");
        layout_left(rendering,
                    utf8_width(result->id) > ID_WIDTH ? utf8_width(result->id) : ID_WIDTH,
                    result->id);
        table_figures(rendering, result);
        if (result->status == RESULT_OK) {
            text_format(rendering->out, "  %-6s%8zu\n", result_clock_names[result->clock],
                        result->count);
        } else {
            text_add(rendering->out, "  ");
            layout_paragraph(rendering, 4 + ID_WIDTH + NUMBER_WIDTH, STYLE_DIM,
                             string_or(result->reason, ""));
        }
    }
}

void text_results(const struct rendering *rendering, const struct device_report *device)
{
    const struct result *headline = wording_headline(device);
    const bool is_trace = device_is_trace(device);
    if (is_trace)
        text_trace(rendering, device);
    else if (headline)
        headline_table(rendering, device, headline);
    if (rendering->verbose)
        full_table(rendering, device);
    else if (!is_trace)
        experiment_lines(rendering, device, headline);
}
