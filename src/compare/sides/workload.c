#include "compare/sides/workload.h"

#include <math.h>

#include "base/number.h"
#include "base/quantile.h"
#include "model/trace.h"

#define MOST_UNSTAMPED_SHARE 0.05

static double count_waits(const struct results *results)
{
    static const char *const ids[] = {"trace.host.finish", "trace.host.wait_for_events",
                                      "trace.host.blocking_command", "trace.host.polling"};
    double waits = 0;
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        const struct result *result = results_find(results, ids[i]);
        if (result)
            waits += (double)result->count;
    }
    return waits;
}

static double count_of(const struct results *results, const struct result *of_name,
                       const char *series)
{
    const struct result *result = trace_sibling(results, of_name, series);
    return result ? (double)result->count : 0;
}

static void add_name(struct arena *arena, const struct results *results,
                     const struct result *result, struct workload *workload)
{
    const char *kind = properties_text(&result->observed, TRACE_KIND_KEY);
    const double commands = properties_number(&result->observed, TRACE_COMMANDS_KEY);
    workload->unrecorded += commands - count_of(results, result, TRACE_SERIES("enqueue")) -
                            count_of(results, result, TRACE_SERIES("blocking_call"));
    if (result->status == RESULT_OK || result->excluded == 0)
        workload->unstamped += commands - (double)(result->count + result->excluded);

    if (string_equal(kind, command_kind_name(COMMAND_KERNEL))) {
        workload->tallies[TALLY_LAUNCHES] += commands;
        LIST_PUSH(arena, &workload->kernels, arena_copy(arena, trace_command_of(result)));
    } else if (string_list_has("copy,fill,map", ',', string_or(kind, ""))) {
        workload->tallies[TALLY_TRANSFERS] += commands;
    }
}

struct workload workload_of(struct arena *arena, const struct device_report *device)
{
    const struct results *results = &device->results;
    struct workload workload = {.tallies[TALLY_WAITS] = count_waits(results)};

    FOR_EACH (const struct result, result, results)
        if (trace_command_of(result) && trace_is_of_one_name(result, TRACE_SERIES("driver_wait")))
            add_name(arena, results, result, &workload);

    /* Handed-over events say nothing of the program's calls. */
    if (string_equal(device_source(device), "library")) {
        workload.tallies[TALLY_WAITS] = NAN;
        workload.unrecorded = 0;
    }

    FOR_EACH (const struct finding, finding, &device->findings)
        if (!finding->minor && !strings_has(&workload.findings, finding->id))
            LIST_PUSH(arena, &workload.findings, arena_copy(arena, finding->id));

    /* Without a span the steady part decides, which needs no stamps and has no first launches. */
    if (!results_find_ok(results, TRACE_SPAN)) {
        workload.unstamped = 0;
        return workload;
    }

    const struct result *first = results_find_ok(results, "trace.all-kernels.first_launch");
    if (first)
        workload.first_launches_ns = fmax(0, properties_number(&first->observed, TRACE_TOTAL_KEY));
    return workload;
}

const char *workload_why_partial(struct arena *arena, const struct workload *workload)
{
    const double commands = workload->tallies[TALLY_LAUNCHES] + workload->tallies[TALLY_TRANSFERS];
    if (workload->unrecorded > 0)
        return arena_format(arena, "%s of its %s commands lie past --max-commands",
                            number_exact(workload->unrecorded).text, number_exact(commands).text);
    if (workload->unstamped > MOST_UNSTAMPED_SHARE * commands)
        return arena_format(arena, "%s of its %s commands have no stamps",
                            number_exact(workload->unstamped).text, number_exact(commands).text);
    return NULL;
}

static double usual_tally(struct arena *arena, const struct workloads *runs, size_t tally)
{
    struct numbers values = {0};
    FOR_EACH (const struct workload, run, runs)
        LIST_PUSH(arena, &values, run->tallies[tally]);
    return round(numbers_median(arena, &values));
}

typedef const struct strings *names_getter(const struct workload *workload);

static const struct strings *kernels_of(const struct workload *workload)
{
    return &workload->kernels;
}

static const struct strings *findings_of(const struct workload *workload)
{
    return &workload->findings;
}

static size_t runs_with(const struct workloads *runs, names_getter *names_of, const char *name)
{
    size_t count = 0;
    FOR_EACH (const struct workload, run, runs)
        count += strings_has(names_of(run), name);
    return count;
}

/* In most of these runs and none of the others: a finding near its limit comes and goes by chance.
 */
static struct strings only_in(struct arena *arena, const struct workloads *runs,
                              const struct workloads *others, names_getter *names_of)
{
    struct strings seen = {0};
    FOR_EACH (const struct workload, run, runs)
        FOR_EACH (const char *, name, names_of(run))
            if (!strings_has(&seen, *name))
                LIST_PUSH(arena, &seen, *name);

    struct strings names = {0};
    FOR_EACH (const char *, name, &seen)
        if (2 * runs_with(runs, names_of, *name) > runs->count &&
            runs_with(others, names_of, *name) == 0)
            LIST_PUSH(arena, &names, *name);
    return names;
}

struct workload_changes workloads_compare(struct arena *arena, struct workloads base,
                                          struct workloads new)
{
    static const char *const keys[TALLY_COUNT] = {"launches", "transfers", "waits"};
    if (base.count == 0 || new.count == 0)
        return (struct workload_changes){0};

    struct workload_changes changes = {
        .kernels_gone = only_in(arena, &base, &new, kernels_of),
        .kernels_added = only_in(arena, &new, &base, kernels_of),
        .findings_gone = only_in(arena, &base, &new, findings_of),
        .findings_added = only_in(arena, &new, &base, findings_of),
    };

    for (size_t tally = 0; tally < TALLY_COUNT; tally++) {
        const struct compared_count count = {keys[tally], usual_tally(arena, &base, tally),
                                             usual_tally(arena, &new, tally)};
        if (!isnan(count.base + count.new))
            LIST_PUSH(arena, &changes.counts, count);
    }
    return changes;
}
