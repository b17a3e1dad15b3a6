/* Ranks what a trace spent its time on: its parts, its commands and its calls. */
#include "compare/collection/internal.h"
#include "model/trace.h"

/* A smaller part of the whole is minor, and so is a smaller part of a part. */
#define SMALLEST_SHARE 0.01
#define SMALLEST_INNER_SHARE 0.05

static void choose_whole(const struct results *results, struct trace_summary *summary)
{
    static const struct {
        const char *id;
        const char *title;
    } wholes[] = {
        {TRACE_ACCOUNT, "Steady part"},
        {TRACE_STEADY_SPAN, "Steady part, on the device"},
        {TRACE_STEADY, "Steady part, on the host"},
        {TRACE_SPAN, "First enqueue to last end"},
    };

    /* The last is shown even without statistics. */
    size_t choice = 0;
    while (choice + 1 < COUNT_OF(wholes) && !results_find_ok(results, wholes[choice].id))
        choice++;

    summary->whole = results_find(results, wholes[choice].id);
    summary->whole_title = wholes[choice].title;
}

static void add_parts(struct arena *arena, const struct results *results, struct trace_total whole,
                      struct trace_summary *summary)
{
    const double least = whole.depth == 0 ? SMALLEST_SHARE : SMALLEST_INNER_SHARE;
    FOR_EACH (const struct result, result, results) {
        if (!string_equal(result->part_of, whole.result->id) || result->median < 0)
            continue;

        const struct trace_total part = {
            .result = result,
            .time_ns = result->median,
            .depth = whole.depth + 1,
            .is_minor = whole.is_minor || result->median < least * summary->whole->median,
        };
        LIST_PUSH(arena, &summary->parts, part);
        add_parts(arena, results, part, summary);
    }
}

static int compare_totals(const void *left_total, const void *right_total)
{
    const struct trace_total *left = left_total;
    const struct trace_total *right = right_total;

    /* An unknown total counts as 0. */
    if (fmax(left->time_ns, 0) != fmax(right->time_ns, 0))
        return fmax(left->time_ns, 0) < fmax(right->time_ns, 0) ? 1 : -1;
    return (left->result > right->result) - (left->result < right->result);
}

static struct trace_total total_of_command(const struct results *results, const struct result *run)
{
    struct trace_total total = {
        .result = run,
        .time_ns = properties_number(&run->observed, TRACE_TOTAL_KEY),
        .count = properties_number(&run->observed, TRACE_COMMANDS_KEY),
        .bytes = properties_number(&run->observed, TRACE_BYTES_KEY),
        .work_items = properties_number(&run->observed, TRACE_WORK_ITEMS_KEY),
        .enqueue = trace_sibling(results, run, TRACE_SERIES("enqueue")),
        .driver_wait = trace_sibling(results, run, TRACE_SERIES("driver_wait")),
        .idle_before = trace_sibling(results, run, TRACE_SERIES("idle_before")),
    };

    /* In a light trace, the commands with stamps stand for all. */
    if (string_equal(properties_text(&run->parameters, TRACE_SOURCE_KEY), TRACE_LIGHT_SOURCE))
        total.time_ns = run->mean * total.count;
    return total;
}

static struct trace_totals rank_commands(struct arena *arena, const struct results *results)
{
    struct trace_totals totals = {0};
    FOR_EACH (const struct result, result, results)
        if (trace_is_of_one_name(result, TRACE_SERIES("start_to_end")))
            LIST_PUSH(arena, &totals, total_of_command(results, result));

    LIST_SORT(&totals, compare_totals);
    return totals;
}

/* Each OpenCL function, by the time under that key of `observed`. */
static struct trace_totals rank_calls(struct arena *arena, const struct results *results,
                                      const char *key)
{
    struct trace_totals totals = {0};
    FOR_EACH (const struct result, result, results) {
        const struct trace_total total = {result, properties_number(&result->observed, key),
                                          properties_number(&result->observed, TRACE_CALLS_KEY)};
        if (string_equal(result->series, TRACE_SERIES("call")) && total.time_ns > 0)
            LIST_PUSH(arena, &totals, total);
    }

    LIST_SORT(&totals, compare_totals);
    return totals;
}

static struct result_group series_of(struct arena *arena, const struct results *results,
                                     const char *series)
{
    struct result_group group = {0};
    FOR_EACH (const struct result, result, results)
        if (string_equal(result->series, series) && result->status == RESULT_OK)
            result_group_add(arena, &group, result);
    return group;
}

struct trace_summary trace_totals_of(struct arena *arena, const struct device_report *device)
{
    const struct results *results = &device->results;
    struct trace_summary summary = {
        .start_up = results_find_ok(results, TRACE_START_UP),
        .commands = rank_commands(arena, results),
        .calls = rank_calls(arena, results, TRACE_TOTAL_KEY),
        .start_up_calls = rank_calls(arena, results, TRACE_IN_START_UP_KEY),
        .steady_calls = rank_calls(arena, results, TRACE_IN_STEADY_KEY),
        .idle_times = series_of(arena, results, TRACE_SERIES("idle")),
        .host_times = series_of(arena, results, TRACE_SERIES("host")),
    };

    choose_whole(results, &summary);
    if (summary.whole && summary.whole->status == RESULT_OK)
        add_parts(arena, results, (struct trace_total){summary.whole}, &summary);
    return summary;
}
