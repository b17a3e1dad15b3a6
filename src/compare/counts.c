/* What a traced program did, apart from how long it took. */
#include <math.h>

#include "base/number.h"
#include "base/quantile.h"
#include "compare/internal.h"
#include "model/trace.h"

#define MOST_UNSTAMPED_SHARE 0.05

enum count { COUNT_LAUNCHES, COUNT_TRANSFERS, COUNT_WAITS, COUNT_KINDS };

struct tally {
    double counts[COUNT_KINDS];
    double unrecorded; /* Commands that were only counted. */
    double unstamped;  /* Commands that the span may not reach. */
    struct strings kernels;
    struct strings findings;
};

LIST_TYPE(tallies, struct tally);

static double samples_of(const struct result *result)
{
    return result ? (double)result->count : 0;
}

static double count_waits(const struct results *results)
{
    static const char *const ids[] = {"trace.host.finish", "trace.host.wait_for_events",
                                      "trace.host.blocking_command", "trace.host.polling"};
    double waits = 0;
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        waits += samples_of(results_find(results, ids[i]));
    return waits;
}

static void add_name(struct arena *arena, const struct results *results,
                     const struct result *result, struct tally *tally)
{
    const char *kind = properties_text(&result->observed, TRACE_KIND_KEY);
    const double commands = properties_number(&result->observed, TRACE_COMMANDS_KEY);
    const double calls = samples_of(trace_sibling(results, result, TRACE_SERIES("enqueue"))) +
                         samples_of(trace_sibling(results, result, TRACE_SERIES("blocking_call")));
    tally->unrecorded += commands - calls;
    if (result->status == RESULT_OK || result->excluded == 0)
        tally->unstamped += commands - (double)(result->count + result->excluded);

    if (string_equal(kind, command_kind_name(COMMAND_KERNEL))) {
        tally->counts[COUNT_LAUNCHES] += commands;
        LIST_PUSH(arena, &tally->kernels, trace_command_of(result));
    } else if (string_list_has("copy,fill,map", ',', string_or(kind, ""))) {
        tally->counts[COUNT_TRANSFERS] += commands;
    }
}

static struct tally tally_of(struct arena *arena, const struct device_report *device)
{
    const struct results *results = &device->results;
    struct tally tally = {.counts[COUNT_WAITS] = count_waits(results)};
    FOR_EACH (const struct result, result, results)
        if (trace_command_of(result) && trace_is_of_one_name(result, TRACE_SERIES("driver_wait")))
            add_name(arena, results, result, &tally);

    FOR_EACH (const struct finding, finding, &device->findings)
        if (!finding->minor && !strings_has(&tally.findings, finding->id))
            LIST_PUSH(arena, &tally.findings, finding->id);

    /* Handed-over events say nothing of the program's calls. */
    if (string_equal(device_source(device), "library")) {
        tally.counts[COUNT_WAITS] = NAN;
        tally.unrecorded = 0;
    }

    /* Without a span the steady part decides, which needs no stamps. */
    if (!results_find_ok(results, TRACE_SPAN))
        tally.unstamped = 0;
    return tally;
}

const char *trace_why_partial(struct arena *arena, const struct device_report *device)
{
    const struct tally tally = tally_of(arena, device);
    const double commands = tally.counts[COUNT_LAUNCHES] + tally.counts[COUNT_TRANSFERS];
    if (tally.unrecorded > 0)
        return arena_format(arena, "%s of its %s commands lie past --max-commands",
                            number_exact(tally.unrecorded).text, number_exact(commands).text);
    if (tally.unstamped > MOST_UNSTAMPED_SHARE * commands)
        return arena_format(arena, "%s of its %s commands have no stamps",
                            number_exact(tally.unstamped).text, number_exact(commands).text);
    return NULL;
}

/* Of its runs that are traces of a whole program. */
static struct tallies tallies_of(struct arena *arena, const struct subject *subject)
{
    struct tallies tallies = {0};
    FOR_EACH (const struct run, run, &subject->runs)
        if (device_is_trace(run->device) && run->device->status == DEVICE_OK)
            LIST_PUSH(arena, &tallies, tally_of(arena, run->device));
    return tallies;
}

static double usual_count(struct arena *arena, const struct tallies *runs, size_t kind)
{
    struct numbers values = {0};
    FOR_EACH (const struct tally, run, runs)
        LIST_PUSH(arena, &values, run->counts[kind]);
    return round(numbers_median(arena, &values));
}

typedef const struct strings *names_getter(const struct tally *tally);

static const struct strings *kernels_of(const struct tally *tally)
{
    return &tally->kernels;
}

static const struct strings *findings_of(const struct tally *tally)
{
    return &tally->findings;
}

static size_t runs_with(const struct tallies *runs, names_getter *names_of, const char *name)
{
    size_t count = 0;
    FOR_EACH (const struct tally, run, runs)
        count += strings_has(names_of(run), name);
    return count;
}

/* In most of these runs and none of the others: a finding near its limit comes and goes by chance.
 */
static struct strings only_in(struct arena *arena, const struct tallies *runs,
                              const struct tallies *others, names_getter *names_of)
{
    struct strings names = {0};
    FOR_EACH (const struct tally, run, runs)
        FOR_EACH (const char *, name, names_of(run))
            if (!strings_has(&names, *name) && 2 * runs_with(runs, names_of, *name) > runs->count &&
                runs_with(others, names_of, *name) == 0)
                LIST_PUSH(arena, &names, *name);
    return names;
}

struct workload_changes traces_compare(struct arena *arena, const struct subject *base,
                                       const struct subject *new)
{
    static const char *const keys[COUNT_KINDS] = {"launches", "transfers", "waits"};
    const struct tallies before = tallies_of(arena, base);
    const struct tallies after = tallies_of(arena, new);
    if (before.count == 0 || after.count == 0)
        return (struct workload_changes){0};

    struct workload_changes changes = {
        .kernels_gone = only_in(arena, &before, &after, kernels_of),
        .kernels_added = only_in(arena, &after, &before, kernels_of),
        .findings_gone = only_in(arena, &before, &after, findings_of),
        .findings_added = only_in(arena, &after, &before, findings_of),
    };

    for (size_t kind = 0; kind < COUNT_KINDS; kind++) {
        const struct compared_count count = {keys[kind], usual_count(arena, &before, kind),
                                             usual_count(arena, &after, kind)};
        if (!isnan(count.base + count.new))
            LIST_PUSH(arena, &changes.counts, count);
    }
    return changes;
}
