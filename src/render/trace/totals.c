#include "render/trace/totals.h"

#include <math.h>

#include "base/number.h"

#define SMALLEST_SHARE 0.01

const struct result *totals_whole(const struct device_report *device)
{
    static const char *const ids[] = {TRACE_STEADY_SPAN, TRACE_STEADY, TRACE_SPAN};

    for (size_t i = 0; i < COUNT_OF(ids); i++)
        if (results_find_ok(&device->results, ids[i]))
            return results_find(&device->results, ids[i]);
    return results_find(&device->results, TRACE_SPAN);
}

static void add_parts(struct arena *arena, const struct device_report *device, struct total whole,
                      double least_ns, struct totals *parts)
{
    FOR_EACH (const struct result, result, &device->results) {
        if (!string_equal(result->part_of, whole.result->id) || result->median < least_ns)
            continue;

        const struct total part = {result, result->median, whole.depth + 1};
        LIST_PUSH(arena, parts, part);
        add_parts(arena, device, part, least_ns, parts);
    }
}

struct totals totals_of_parts(struct arena *arena, const struct device_report *device,
                              const struct result *whole, bool all)
{
    struct totals parts = {0};
    if (whole->status == RESULT_OK)
        add_parts(arena, device, (struct total){whole}, all ? 0 : SMALLEST_SHARE * whole->median,
                  &parts);
    return parts;
}

static int compare_totals(const void *left_total, const void *right_total)
{
    const struct total *left = left_total;
    const struct total *right = right_total;

    /* An unknown total counts as 0. */
    if (fmax(left->time_ns, 0) != fmax(right->time_ns, 0))
        return fmax(left->time_ns, 0) < fmax(right->time_ns, 0) ? 1 : -1;
    return (left->result > right->result) - (left->result < right->result);
}

/* In a light trace, the commands with stamps stand for all. */
static double run_total_ns(const struct result *run)
{
    if (string_equal(properties_text(&run->parameters, TRACE_SOURCE_KEY), TRACE_LIGHT_SOURCE))
        return run->mean * properties_number(&run->observed, TRACE_COMMANDS_KEY);
    return properties_number(&run->observed, TRACE_TOTAL_KEY);
}

struct totals totals_of_commands(struct arena *arena, const struct device_report *device)
{
    struct totals totals = {0};
    FOR_EACH (const struct result, result, &device->results)
        if (trace_is_of_one_name(result, TRACE_SERIES("start_to_end")))
            LIST_PUSH(arena, &totals, ((struct total){result, run_total_ns(result)}));

    LIST_SORT(&totals, compare_totals);
    return totals;
}

struct totals totals_of_calls(struct arena *arena, const struct device_report *device,
                              const char *key)
{
    struct totals totals = {0};
    FOR_EACH (const struct result, result, &device->results) {
        const double time_ns = properties_number(&result->observed, key);
        if (string_equal(result->series, TRACE_SERIES("call")) && time_ns > 0)
            LIST_PUSH(arena, &totals, ((struct total){result, time_ns}));
    }

    LIST_SORT(&totals, compare_totals);
    return totals;
}

struct number_text totals_size(const struct result *result)
{
    const double bytes = properties_number(&result->observed, TRACE_BYTES_KEY);
    const double items = properties_number(&result->observed, TRACE_WORK_ITEMS_KEY);

    return isnan(bytes) ? number_fixed(items, 0) : number_size(bytes);
}
