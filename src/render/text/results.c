#include "render/text/results.h"

#include <math.h>

#include "base/string.h"
#include "render/text/answers.h"
#include "render/text/layout.h"
#include "render/text/trace.h"
#include "render/wording/report.h"

enum {
    LABEL_WIDTH = 28,
    ID_WIDTH = 44,
    NUMBER_WIDTH = 12,
    INTERVAL_WIDTH = 13,
    BAR_WIDTH = 30,
};

static void add_table_head(const struct rendering *rendering, size_t width, const char *title)
{
    text_add(rendering->out, "\n  ");
    layout_left(rendering, width, title);
    layout_right(rendering, NUMBER_WIDTH, "median");
    layout_right(rendering, INTERVAL_WIDTH, "95%");
    layout_right(rendering, NUMBER_WIDTH, "p99");
}

static void add_figures(const struct rendering *rendering, const struct result *result)
{
    layout_right(rendering, NUMBER_WIDTH, wording_median(result).text);

    if (result->status == RESULT_OK) {
        layout_right(rendering, INTERVAL_WIDTH, wording_interval(rendering->arena, result));
        layout_right(rendering, NUMBER_WIDTH, wording_value(result->unit, result->p99).text);
    }
}

/* Where a row stands among a whole and its parts. */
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

static void add_bar(struct text *out, const struct stack *stack, double time_ns)
{
    /* Medians need not add up, so a bar is held back from running past the whole. */
    const double begin_ns = fmin(stack->offset_ns, stack->whole_ns - time_ns);
    const size_t length = bar_cells(stack, time_ns);

    text_repeat(out, " ", 2 + bar_cells(stack, begin_ns));
    if (length > 0)
        text_repeat(out, "█", length);
    else
        text_add(out, "▏");
}

/* Each part's bar begins where the one before ends. */
static void add_stack_rows(const struct rendering *rendering, struct stack stack,
                           const struct result *result)
{
    text_repeat(rendering->out, " ", 4 + 2 * stack.depth);
    layout_left(rendering, LABEL_WIDTH - 2 - 2 * stack.depth, wording_label(result));
    add_figures(rendering, result);
    if (result->status == RESULT_OK && stack.whole_ns > 0)
        add_bar(rendering->out, &stack, result->median);
    layout_end_line(rendering);

    stack.depth++;
    FOR_EACH (const struct result, part, &stack.device->results) {
        if (string_equal(part->part_of, result->id)) {
            add_stack_rows(rendering, stack, part);
            stack.offset_ns += fmax(part->median, 0);
        }
    }
}

static void add_headline_rows(const struct rendering *rendering, struct stack stack,
                              const struct result *headline)
{
    FOR_EACH (const struct result, result, &stack.device->results)
        if (!result->part_of && string_equal(result->experiment, headline->experiment))
            add_stack_rows(rendering, stack, result);
}

static const char *headline_title(struct arena *arena, const struct result *headline)
{
    const char *kernel = properties_text(&headline->parameters, "kernel");
    return kernel ? arena_format(arena, "A profiled %s kernel", kernel) : headline->experiment;
}

/* Either may be NULL, but not both. */
static void add_launch_table(const struct rendering *rendering, const struct device_report *device,
                             const struct result *lead, const struct result *headline)
{
    const char *title = headline ? headline_title(rendering->arena, headline) : NULL;
    struct stack stack = {device, headline ? headline->median : 0};
    add_table_head(rendering, LABEL_WIDTH, lead ? "One launch, no profiling" : title);
    layout_end_line(rendering);

    if (lead) {
        stack.whole_ns = fmax(stack.whole_ns, lead->median);
        add_stack_rows(rendering, stack, lead);
    }
    if (!headline)
        return;

    if (lead) {
        text_add(rendering->out, "  ");
        layout_paragraph(rendering, 2, STYLE_PLAIN, title);
    }
    add_headline_rows(rendering, stack, headline);
}

static void add_full_table(const struct rendering *rendering, const struct results *results)
{
    add_table_head(rendering, ID_WIDTH, "result");
    text_add(rendering->out, "  clock    count\n");

    FOR_EACH (const struct result, result, results) {
        text_add(rendering->out, "  ");
        layout_left_whole(rendering, ID_WIDTH, result->id);
        add_figures(rendering, result);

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

void text_results(const struct rendering *rendering, const struct device_summary *summary)
{
    const struct device_report *device = summary->device;
    const struct result *lead = summary->lead;
    const struct result *headline = summary->headline;
    const bool is_trace = device_is_trace(device);

    if (is_trace)
        text_trace(rendering, summary);
    else if (lead || headline)
        add_launch_table(rendering, device, lead, headline);

    if (rendering->verbose)
        add_full_table(rendering, &device->results);
    else if (!is_trace)
        text_answers(rendering, summary);
}
