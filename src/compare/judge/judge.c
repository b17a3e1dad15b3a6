/* Gathers what two sides have of a result, and says what it takes for a change to count. */
#include "compare/judge/judge.h"

#include <math.h>

#include "base/number.h"
#include "base/quantile.h"
#include "base/string.h"

/* Windows' clock steps by this much, and reading any clock takes a good part of it. */
#define HOST_FLOOR_NS 100.0
#define RATIO_FLOOR 0.01
/* A share of a core moves by this much with what the scheduler does. */
#define HOST_RATIO_FLOOR 0.2
/* No allocation is smaller. */
#define BYTES_FLOOR 16.0
/* A slope is read over at least this many steps of its x. */
#define SLOPE_BASELINE 4096.0
/* A part that moves by less than this share of its whole slows nothing that anybody waits for. */
#define LEAST_SHARE_OF_WHOLE 0.02

/* Whatever the host may be to blame for, a result that grows by so much is no pass. */
#define DOUBLED 2.0
#define GROSS 8.0

struct criteria criteria_for(const struct device_report *device, const struct strings *only,
                             double threshold, size_t comparisons)
{
    double primary = 0;
    double others = 0;
    FOR_EACH (const struct result, result, &device->results) {
        if (result->status != RESULT_OK || result->role == ROLE_INFO ||
            !id_is_wanted(only, result->id))
            continue;
        primary += result->role == ROLE_PRIMARY;
        others += (result->role != ROLE_PRIMARY) + result_has_tails(result);
    }

    /* Of a trace, only the span can fail a comparison. */
    if (only->count == 0 && trace_deciding_span(device))
        primary = 1;

    const double share = 1 / fmax(1, (double)comparisons);
    return (struct criteria){threshold, share * PRIMARY_ERROR_RATE / fmax(1, primary),
                             share * OTHERS_ERROR_RATE / fmax(1, others)};
}

/* Two runs get the criteria of `compare`. With more, a difference either way is a finding. */
struct criteria criteria_among(const struct device_report *device, double threshold, size_t count,
                               size_t devices)
{
    const size_t comparisons = count > 2 ? count * (count - 1) : 1;
    return criteria_for(device, &(struct strings){0}, threshold, comparisons * devices);
}

struct compared_result compared_result_of(const struct result *kind, enum statistic statistic)
{
    struct compared_result result;
    shape_clear(&compared_result_shape, &result);

    result.id = kind->id;
    result.label = string_or(kind->label, kind->id);
    result.experiment = kind->experiment;
    result.statistic = statistic;
    result.role = kind->role;
    result.clock = kind->clock;
    result.unit = kind->unit;
    result.is_of_commands = properties_flag(&kind->parameters, SHELL_KEY);
    result.resolution = result.variance = NAN;
    return result;
}

static struct series gather(struct arena *scratch, const struct runs *runs, const char *id,
                            enum statistic statistic)
{
    struct series series = {best_result(runs, id)};
    const bool is_tail = statistic == STATISTIC_P99;
    FOR_EACH (const struct run, run, runs) {
        const struct result *result = results_find(&run->device->results, id);
        if (!result_is_usable(result) || (is_tail && !result_has_tails(result)) ||
            results_difference(scratch, series.latest, result))
            continue;

        LIST_PUSH(scratch, &series.runs, *run);
        LIST_PUSH(scratch, &series.values,
                  is_tail ? result->process_p99s : result->process_medians);
        LIST_PUSH(scratch, &series.controls, result->process_controls);
        LIST_PUSH(scratch, &series.figures, is_tail ? result->p99 : result->median);
    }
    return series;
}

/* The values of all its processes in one list, without the missing ones. */
static struct numbers pool(struct arena *arena, const struct series *series)
{
    const struct numbers *first = series->values.items;
    if (series->values.count == 1 && numbers_known(first) == first->count)
        return *first;

    struct numbers pooled = {0};
    FOR_EACH (const struct numbers, values, &series->values)
        FOR_EACH (const double, value, values)
            if (!isnan(*value))
                LIST_PUSH(arena, &pooled, *value);
    return pooled;
}

static const struct device_report *device_of(const struct series *series)
{
    return series->runs.items[series->runs.count - 1].device;
}

/* The least change that the result's clock can show. */
static double clock_floor(const struct device_report *device, const struct result *result)
{
    if (result->unit == UNIT_RATIO)
        return result->clock == ON_HOST_CLOCK ? HOST_RATIO_FLOOR : RATIO_FLOOR;
    if (result->unit == UNIT_BYTES)
        return BYTES_FLOOR;

    double floor_ns = HOST_FLOOR_NS;
    if (result->clock == ON_EVENT_CLOCK)
        floor_ns = fmax(floor_ns, device->timestamps.step_ns);
    if (result->clock == ON_KERNEL_CLOCK)
        floor_ns = fmax(floor_ns, device->delay.step_ns);

    const bool is_slope = string_equal(properties_text(&result->observed, FIT_KEY), "slope");
    return is_slope ? floor_ns / SLOPE_BASELINE : floor_ns;
}

double result_floor(const struct device_report *device, const struct result *result)
{
    const struct result *whole = results_find_whole(&device->results, result);
    return fmax(clock_floor(device, result), whole ? LEAST_SHARE_OF_WHOLE * whole->median : 0);
}

static const struct result *whole_of(const struct series *series)
{
    return results_find_whole(&device_of(series)->results, series->latest);
}

/* NaN for a result that is no part. The smaller side counts, so that the sides may be swapped. */
static double part_floor(const struct evidence *evidence, double threshold)
{
    const struct result *base = whole_of(&evidence->base);
    const struct result *new = whole_of(&evidence->new);
    if (!base || !new)
        return NAN;
    return fmin(LEAST_SHARE_OF_WHOLE, threshold) * fmin(base->median, new->median);
}

/* A change below a floor is shown, with the reason why it does not count. */
static void explain_floor(struct arena *arena, const struct evidence *evidence, double step,
                          double threshold, struct compared_result *result)
{
    const bool has_moved =
        result->judged_low > 1 + threshold || result->judged_high < 1 / (1 + threshold);
    if (result->verdict != VERDICT_UNCHANGED || !has_moved)
        return;

    const bool is_within_step = fabs(result->delta) <= step;
    if (is_within_step && result->decisive)
        result->reason = "it moved by no more than its clock can tell";
    if (!is_within_step && !isnan(part_floor(evidence, threshold)))
        result->reason =
            arena_format(arena, "it moved by %s, which is under 2%% of %s",
                         number_duration(fabs(result->delta)).text, whole_of(&evidence->base)->id);
}

static bool has_grown(const struct hypothesis_test *test, const struct compared_result *result,
                      double factor)
{
    return result->ratio >= fmax(factor, 1 + test->threshold) &&
           result->delta > factor * test->floor;
}

/* As measured, with no allowance for the host. It takes two of three: the result is primary, it has
 * grown grossly, and it has surely doubled. */
static bool is_grossly_slower(struct arena *scratch, const struct evidence *evidence,
                              const struct hypothesis_test *test,
                              const struct compared_result *result)
{
    const bool is_primary = result->role == ROLE_PRIMARY;
    if (result->statistic != STATISTIC_MEDIAN || result->role == ROLE_INFO ||
        !has_grown(test, result, is_primary ? DOUBLED : GROSS))
        return false;
    if (is_primary && has_grown(test, result, GROSS))
        return true;

    const struct shift measured = shift_unpaired(scratch, &evidence->base.values,
                                                 &evidence->new.values, (struct run_noise){0});
    const double least = measured.change - shift_margin_of_error(&measured, 0.05);
    return measured.scale == LOG_SCALE && least > log(DOUBLED) - 1e-9;
}

/* The series with only its slowest run, or for a negative `sign` its fastest. */
static struct series extreme_run(const struct series *series, double sign)
{
    size_t chosen = 0;
    for (size_t run = 1; run < series->runs.count; run++)
        if (sign * series->figures.items[run] > sign * series->figures.items[chosen])
            chosen = run;

    return (struct series){series->latest,
                           {&series->runs.items[chosen], 1},
                           {&series->values.items[chosen], 1},
                           {&series->controls.items[chosen], 1},
                           {&series->figures.items[chosen], 1}};
}

/* Runs that are ten and a hundred times as slow scatter widely, and so would hide each other. What
 * the two closest runs show by themselves, all of them show. */
static void judge_closest_runs(struct arena *scratch, const struct evidence *evidence,
                               struct hypothesis_test *test, struct compared_result *result)
{
    const double sign = test->estimate.shift.change > 0 ? 1 : -1;
    const struct evidence closest = {evidence->statistic, extreme_run(&evidence->base, sign),
                                     extreme_run(&evidence->new, -sign)};
    struct hypothesis_test narrowed = *test;
    narrowed.estimate = estimate_change(scratch, &closest);

    struct compared_result judged = *result;
    judge(&narrowed, &judged);
    if (judged.verdict == (sign > 0 ? VERDICT_REGRESSED : VERDICT_IMPROVED)) {
        *test = narrowed;
        *result = judged;
    }
}

static struct hypothesis_test weigh(struct arena *arena, struct arena *scratch,
                                    const struct evidence *evidence,
                                    const struct criteria *criteria, struct compared_result *result)
{
    result->base = numbers_median(scratch, &evidence->base.figures);
    result->new = numbers_median(scratch, &evidence->new.figures);
    result->base_values = pool(arena, &evidence->base);
    result->new_values = pool(arena, &evidence->new);

    const double step = fmax(clock_floor(device_of(&evidence->base), evidence->base.latest),
                             clock_floor(device_of(&evidence->new), evidence->new.latest));
    const bool is_primary = result->role == ROLE_PRIMARY && result->statistic == STATISTIC_MEDIAN;
    struct hypothesis_test test = {
        .estimate = estimate_change(scratch, evidence),
        .threshold = criteria->threshold,
        .floor = fmax(step, part_floor(evidence, criteria->threshold)),
        .alpha = is_primary ? criteria->primary_alpha : criteria->other_alpha,
    };
    test.analyses = test.estimate.is_paired || criteria->may_grow ? MOST_ANALYSES : 1;

    judge(&test, result);
    const size_t runs = evidence->base.runs.count + evidence->new.runs.count;
    if (result->verdict == VERDICT_INCONCLUSIVE && runs > 2 && !test.estimate.is_paired)
        judge_closest_runs(scratch, evidence, &test, result);

    explain_floor(arena, evidence, step, criteria->threshold, result);
    result->is_grossly_slower = is_grossly_slower(scratch, evidence, &test, result);
    return test;
}

struct hypothesis_test judge_runs(struct arena *arena, const struct runs *base,
                                  const struct runs *new, const struct criteria *criteria,
                                  struct compared_result *result)
{
    struct arena scratch = {0};
    const struct evidence evidence = {result->statistic,
                                      gather(&scratch, base, result->id, result->statistic),
                                      gather(&scratch, new, result->id, result->statistic)};

    struct hypothesis_test test = {0};
    if (evidence.base.runs.count > 0 && evidence.new.runs.count > 0 && !scratch.failed)
        test = weigh(arena, &scratch, &evidence, criteria, result);
    arena_release_scratch(&scratch, arena);
    return test;
}
