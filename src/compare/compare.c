#include "base/number.h"
#include "base/string.h"
#include "compare/internal.h"

static bool has_result_like(const struct reports *side, const char *pattern)
{
    FOR_EACH (const struct report, report, side)
        FOR_EACH (const struct device_report, device, &report->devices)
            FOR_EACH (const struct result, result, &device->results)
                if (string_matches_glob(result->id, pattern))
                    return true;
    return false;
}

static bool has_count_like(const struct comparison *comparison, const char *pattern)
{
    FOR_EACH (const struct compared_device, device, &comparison->devices)
        FOR_EACH (const struct compared_result, result, &device->results)
            if (result->is_count && string_matches_glob(result->id, pattern))
                return true;
    return false;
}

static MUST_CHECK bool say_what_is_compared(const struct pairs *pairs,
                                            const struct compare_options *options,
                                            struct comparison *comparison, struct error *error)
{
    FOR_EACH (const struct pair, pair, pairs) {
        const bool are_traces =
            device_is_trace(pair->base->device) && device_is_trace(pair->new->device);
        if (options->judges_counts && !are_traces)
            return FAIL(error, ERROR_USAGE, "--counts is for reports of `cllatency trace`");

        comparison->is_of_counts |= pair_rests_on_counts(pair, options);
        FOR_EACH (const struct result, result, &pair->base->device->results)
            comparison->is_of_commands |= properties_flag(&result->parameters, SHELL_KEY);
    }
    return true;
}

/* A device on which no test could have failed must not pass for unchanged. */
static void check_coverage(struct arena *arena, struct comparison *comparison,
                           const struct compared_device *device)
{
    bool was_tested = false;
    FOR_EACH (const struct compared_result, result, &device->results) {
        if (result->role == ROLE_INFO)
            continue;
        if (compared_result_changed(result) || (result->is_count && result->decisive))
            return;
        if (result->base_values.count >= FEWEST_REPLICATES &&
            result->new_values.count >= FEWEST_REPLICATES)
            return;
        was_tested |= result->base_values.count > 0;
    }

    if (was_tested)
        ADD_PROBLEM(arena, comparison,
                    "%s on %s has fewer than five processes a side (%zu and %zu)%s", device->name,
                    device->host, device->base_processes, device->new_processes,
                    device->workload.counts.count > 0 ? "; --counts needs only one trace" : "");
    else
        ADD_PROBLEM(arena, comparison, "no result of %s on %s could be compared", device->name,
                    device->host);
}

/* Whatever may be to blame, a result that is grossly slower is no pass. */
static void check_gross_slowdown(struct arena *arena, struct comparison *comparison,
                                 const struct compared_device *device)
{
    FOR_EACH (const struct compared_result, result, &device->results) {
        if (result->is_grossly_slower && !verdict_is_bad(device->verdict)) {
            ADD_PROBLEM(arena, comparison,
                        "%s of %s on %s takes %s times as long as before, but the host may be to "
                        "blame",
                        result->id, device->name, device->host, number_rounded(result->ratio).text);
            return;
        }
    }
}

/* Unlike a sweep, a part of a program says nothing of the time that all of it takes. */
static void check_base_traces(struct arena *arena, struct comparison *comparison,
                              const struct subject *base)
{
    FOR_EACH (const struct run, run, &base->runs)
        if (device_is_trace(run->device) && run->device->status != DEVICE_OK)
            ADD_PROBLEM(arena, comparison, "%s is incomplete: %s", run->report->file,
                        string_or(run->device->reason, "no reason is given"));
}

/* A variable that the loader or the driver ignores would pass for one that does no harm. */
static void check_difference(struct arena *arena, struct comparison *comparison,
                             const struct compared_device *device)
{
    const bool has_moved = verdict_is_bad(device->verdict) || device->verdict == VERDICT_IMPROVED;
    if (device->paired && device->changed.count == 0 && !has_moved && !comparison->is_of_commands)
        LIST_PUSH(arena, &comparison->warnings,
                  arena_format(arena,
                               "BOTH SIDES ARE THE SAME for %s: one driver, and no known setting "
                               "differs. Did the variables take effect? On Windows, "
                               "OCL_ICD_VENDORS has none.",
                               device->name));
}

static void advise(struct arena *arena, const struct pairs *pairs, const char *advice,
                   struct comparison *comparison)
{
    FOR_EACH (const struct pair, pair, pairs) {
        const struct compared_device *device = &comparison->devices.items[pair->position];
        const struct device_report *base = pair->base->device;
        if (string_equal(base->identity.type, "cpu") && !device_is_trace(base) &&
            !device->rests_on_one_core && !device->paired)
            advice = "A CPU device gets a sharp verdict only where both sides have the experiment "
                     "one_core.";

        FOR_EACH (const struct compared_result, result, &device->results)
            if (compared_result_is_blind(result))
                advice = "Results under other parameters or counts cannot be compared; `cllatency "
                         "check` repeats the baseline's.";
    }
    LIST_PUSH(arena, &comparison->notes, advice);
}

static void add_origins(struct arena *arena, const struct reports *side, struct reports *origins)
{
    FOR_EACH (const struct report, report, side)
        LIST_PUSH(arena, origins, *report);
}

bool compare_sides(struct arena *arena, struct sides *sides, const struct compare_options *options,
                   struct comparison *comparison, struct error *error)
{
    *comparison = (struct comparison){
        .format = COMPARISON_FORMAT,
        .format_version = COMPARISON_FORMAT_VERSION,
        .threshold = options->threshold,
    };
    FOR_EACH (const char *, problem, &sides->problems)
        LIST_PUSH(arena, &comparison->problems, *problem);

    struct pairs pairs = {0};
    TRY(pair_sides(arena, sides, options, comparison, &pairs, error));
    FOR_EACH (const char *, note, &sides->notes)
        LIST_PUSH(arena, &comparison->notes, *note);

    TRY(say_what_is_compared(&pairs, options, comparison, error));
    pairs_compare(arena, &pairs, options, &comparison->devices);
    fleet_add_models(arena, comparison);

    FOR_EACH (const char *, pattern, &options->only)
        if (!has_result_like(&sides->base, *pattern) && !has_count_like(comparison, *pattern))
            ADD_PROBLEM(arena, comparison, "--only %s matches no result of the baseline", *pattern);

    /* The checks need the devices' verdicts, and may add to the problems. */
    comparison_sum_up(comparison);
    FOR_EACH (const struct pair, pair, &pairs) {
        const struct compared_device *device = &comparison->devices.items[pair->position];
        check_base_traces(arena, comparison, pair->base);
        check_coverage(arena, comparison, device);
        check_gross_slowdown(arena, comparison, device);
        check_difference(arena, comparison, device);
    }
    if (pairs.count == 0)
        ADD_PROBLEM(arena, comparison, "no device could be compared");

    comparison_sum_up(comparison);
    if (!comparison->conclusive && comparison->complete && comparison->verdict != VERDICT_REGRESSED)
        advise(arena, &pairs, options->advice, comparison);

    comparison->reproduction = reproduction_of(arena, &pairs, options, comparison);
    add_origins(arena, &sides->base, &comparison->origins);
    add_origins(arena, &sides->new, &comparison->origins);
    return arena_check(arena, error);
}
