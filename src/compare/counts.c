/* What a traced program did, apart from how long it took. */
#include <math.h>

#include "base/number.h"
#include "base/quantile.h"
#include "compare/internal.h"
#include "model/trace.h"

#define MOST_UNSTAMPED_SHARE 0.05

enum count { LAUNCHES, TRANSFERS, WAITS, BYTES_MOVED, BUILDS, ALLOCATIONS, COUNT_KINDS };

static const char *const keys[COUNT_KINDS] = {"launches", "transfers", "waits",
                                              "bytes",    "builds",    "allocations"};

/* The ids of the functions' results. */
static const char allocating_calls[] =
    "trace.call.clCreateBuffer,trace.call.clCreateBufferWithProperties,"
    "trace.call.clCreateSubBuffer,trace.call.clCreateImage,trace.call.clCreateImageWithProperties,"
    "trace.call.clCreateImage2D,trace.call.clCreateImage3D,trace.call.clCreatePipe,"
    "trace.call.clSVMAlloc";

/* Polling is left out: whether an event was complete at the first question depends on timing. */
static const char *const counted_calls[COUNT_KINDS] = {
    [WAITS] = "trace.call.clFinish,trace.call.clWaitForEvents",
    [BUILDS] = "trace.call.clBuildProgram,trace.call.clCompileProgram,trace.call.clLinkProgram",
    [ALLOCATIONS] = allocating_calls,
};

struct tally {
    const struct results *results;
    double counts[COUNT_KINDS];
    struct strings kernels;
    struct strings findings;
};

LIST_TYPE(tallies, struct tally);

static bool is_of_a_command(const struct result *result)
{
    return trace_command_of(result) && trace_is_of_one_name(result, TRACE_SERIES("driver_wait"));
}

static bool is_of_kind(const struct result *result, const char *kinds)
{
    const char *kind = properties_text(&result->observed, TRACE_KIND_KEY);
    return is_of_a_command(result) && string_list_has(kinds, ',', string_or(kind, ""));
}

static double calls_in(const struct results *results, const struct result *command,
                       const char *series)
{
    const struct result *calls = trace_sibling(results, command, series);
    return calls ? (double)calls->count : 0;
}

/* What one function, kernel or kind of command adds to a count. NaN for the bytes of a trace of
 * 1.1.0 or earlier. */
static double share_of(const struct results *results, const struct result *result, enum count count)
{
    if (counted_calls[count] && string_list_has(counted_calls[count], ',', result->id))
        return properties_number(&result->observed, TRACE_CALLS_KEY);

    const bool is_transfer = is_of_kind(result, "copy,fill,map");
    if ((count == LAUNCHES && is_of_kind(result, "kernel")) || (count == TRANSFERS && is_transfer))
        return properties_number(&result->observed, TRACE_COMMANDS_KEY);
    if (count == BYTES_MOVED && is_transfer)
        return properties_number(&result->observed, TRACE_TOTAL_BYTES_KEY);
    if (count == WAITS && is_transfer)
        return calls_in(results, result, TRACE_SERIES("blocking_call"));
    return 0;
}

static bool saw_calls(const struct device_report *device)
{
    return !string_equal(device_source(device), "library");
}

static struct tally tally_of(struct arena *arena, const struct device_report *device)
{
    const struct results *results = &device->results;
    struct tally tally = {results};
    FOR_EACH (const struct result, result, results) {
        for (enum count count = 0; count < COUNT_KINDS; count++)
            tally.counts[count] += share_of(results, result, count);
        if (is_of_kind(result, "kernel"))
            LIST_PUSH(arena, &tally.kernels, trace_command_of(result));
    }

    /* A trace of 1.0.0 has the program's waits under other ids, and no other calls. */
    if (!saw_calls(device) || !results_find(results, TRACE_STEADY))
        for (enum count count = WAITS; count < COUNT_KINDS; count++)
            tally.counts[count] = NAN;

    FOR_EACH (const struct finding, finding, &device->findings)
        if (!finding->minor && !strings_has(&tally.findings, finding->id))
            LIST_PUSH(arena, &tally.findings, finding->id);
    return tally;
}

void trace_withhold_if_partial(struct arena *arena, struct device_report *device)
{
    const struct results *results = &device->results;
    double commands = 0;
    double recorded = 0;
    double unstamped = 0;
    FOR_EACH (const struct result, result, results) {
        if (!is_of_a_command(result))
            continue;

        const double own = properties_number(&result->observed, TRACE_COMMANDS_KEY);
        commands += own;
        recorded += calls_in(results, result, TRACE_SERIES("enqueue")) +
                    calls_in(results, result, TRACE_SERIES("blocking_call"));
        if (result->status == RESULT_OK || result->excluded == 0)
            unstamped += own - (double)(result->count + result->excluded);
    }

    if (device->status == DEVICE_OK && saw_calls(device) && recorded < commands) {
        device->status = DEVICE_PARTIAL;
        device->reason =
            arena_format(arena, "%s of its %s commands lie past --max-commands",
                         number_exact(commands - recorded).text, number_exact(commands).text);
    }

    /* Its counts still hold. Without a span the steady part decides, which needs no stamps. */
    const char *reason =
        device->status == DEVICE_OK ? NULL : string_or(device->reason, "it failed");
    if (!reason && results_find_ok(results, TRACE_SPAN) &&
        unstamped > MOST_UNSTAMPED_SHARE * commands)
        reason = arena_format(arena, "%s of its %s commands have no stamps",
                              number_exact(unstamped).text, number_exact(commands).text);
    if (!reason)
        return;

    FOR_EACH (struct result, result, results) {
        result->status = RESULT_SKIPPED;
        result->reason = reason;
    }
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

/* Names the function, kernel or kind of command whose share rose most, and where it is called. */
static const char *explain_rise(struct arena *arena, const struct results *base,
                                const struct results *new, enum count count)
{
    const struct result *most = NULL;
    double from = 0;
    double to = 0;
    FOR_EACH (const struct result, result, new) {
        const double after = share_of(new, result, count);
        const struct result *earlier = after > 0 ? results_find(base, result->id) : NULL;
        const double before = earlier ? share_of(base, earlier, count) : 0;
        if (after - before > to - from) {
            most = result;
            from = before;
            to = after;
        }
    }
    if (!most)
        return "";

    const char *rise = arena_format(arena, "%s rose most, from %s to %s", most->label,
                                    number_exact(from).text, number_exact(to).text);
    if (most->sites.count == 0)
        return rise;
    return arena_format(arena, "%s; the call is in %s", rise, sites_describe(arena, &most->sites));
}

/* Counts repeat exactly, so the interval is the figure itself. */
static struct compared_result judge_count(struct arena *arena, enum count count, double base,
                                          double new, double threshold)
{
    const struct result kind = {
        .id = arena_format(arena, TRACE_EXPERIMENT ".counts.%s", keys[count]),
        .label = keys[count],
        .experiment = TRACE_EXPERIMENT,
        .role = ROLE_PRIMARY,
        .unit = count == BYTES_MOVED ? UNIT_BYTES : UNIT_NUMBER,
    };
    struct compared_result result = compared_result_of(&kind, STATISTIC_MEDIAN);
    result.base = base;
    result.new = new;
    result.is_count = true;
    result.reason = "one of the traces did not record it";
    if (isnan(base + new))
        return result;

    const struct estimate exact = {{LINEAR_SCALE, base, new - base}, FEWEST_REPLICATES};
    result.decisive = true;
    judge(&(struct hypothesis_test){exact, threshold, .analyses = 1}, &result);
    result.resolution = NAN;
    return result;
}

void counts_compare(struct arena *arena, const struct pair *pair,
                    const struct compare_options *options, struct compared_results *results)
{
    const struct tallies before = tallies_of(arena, pair->base);
    const struct tallies after = tallies_of(arena, pair->new);
    for (enum count count = 0; count < COUNT_KINDS && before.count > 0 && after.count > 0;
         count++) {
        struct compared_result result =
            judge_count(arena, count, usual_count(arena, &before, count),
                        usual_count(arena, &after, count), options->threshold);
        if (result.verdict == VERDICT_REGRESSED)
            result.reason = explain_rise(arena, before.items[before.count - 1].results,
                                         after.items[after.count - 1].results, count);
        LIST_PUSH(arena, results, result);
    }
}
