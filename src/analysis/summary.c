/* From a result's samples to its status and statistics. */
#include "analysis/results.h"

#include <math.h>

#include "base/quantile.h"

#define MOST_EXCLUDED_SHARE 0.05

void summary_exclude(struct arena *arena, struct result *result, const char *fault)
{
    const double so_far = fmax(properties_number(&result->excluded_by, fault), 0);
    properties_set_number(arena, &result->excluded_by, fault, so_far + 1);
}

void summary_withhold(struct result *result, enum result_status status, const char *reason)
{
    result->status = status;
    result->reason = reason;

    result->count = 0;
    result->min = result->median = result->mean = result->p90 = result->p99 = result->max = NAN;
    result->median_low = result->median_high = NAN;
    result->process_medians = result->process_p99s = result->process_controls = (struct numbers){0};
    result->samples = (struct number_lists){0};
}

/* The count of values below the true median is binomial: this sums its lower tail up to 2.5%. */
bool summary_interval_rank(size_t count, size_t *trimmed)
{
    double log_probability = -(double)count * log(2);
    double tail = exp(log_probability);
    size_t rank = 0;
    for (; tail <= 0.025; rank++) {
        log_probability += log((double)(count - rank) / (double)(rank + 1));
        tail += exp(log_probability);
    }

    *trimmed = rank > 0 ? rank - 1 : 0;
    return rank > 0;
}

/* Digits below a picosecond or a millionth would only lengthen the report. */
static double round_off(double value, enum result_unit unit)
{
    const double per_unit = unit == UNIT_NS && fabs(value) >= 1 ? 1e3 : 1e6;
    return round(value * per_unit) / per_unit;
}

static double quantile(const struct numbers *sorted, double fraction, enum result_unit unit)
{
    return round_off(quantile_of_sorted(sorted->items, sorted->count, fraction), unit);
}

static void summarize_processes(struct arena *arena, struct arena *scratch, struct result *result,
                                struct numbers *pooled)
{
    FOR_EACH (struct numbers, samples, &result->samples) {
        FOR_EACH (double, sample, samples)
            *sample = round_off(*sample, result->unit);

        const struct numbers sorted = numbers_sorted(scratch, samples);
        LIST_PUSH(arena, &result->process_medians, quantile(&sorted, 0.5, result->unit));
        LIST_PUSH(arena, &result->process_p99s, quantile(&sorted, 0.99, result->unit));

        result->excluded += samples->count - sorted.count;
        FOR_EACH (const double, sample, &sorted)
            LIST_PUSH(scratch, pooled, *sample);
    }

    sort_ascending(pooled->items, pooled->count);
}

static void summarize_pooled(const struct numbers *pooled, struct result *result)
{
    double sum = 0;
    FOR_EACH (const double, sample, pooled)
        sum += *sample;
    result->count = pooled->count;
    result->mean = round_off(sum / (double)pooled->count, result->unit);

    result->min = quantile(pooled, 0, result->unit);
    result->median = quantile(pooled, 0.5, result->unit);
    result->p90 = quantile(pooled, 0.9, result->unit);
    result->p99 = quantile(pooled, 0.99, result->unit);
    result->max = quantile(pooled, 1, result->unit);
}

/* The process is the unit of replication. The interval is widened to hold the pooled median. */
static void set_median_interval(struct arena *scratch, struct result *result)
{
    const struct numbers medians = numbers_sorted(scratch, &result->process_medians);
    size_t trimmed = 0;
    if (summary_interval_rank(medians.count, &trimmed)) {
        result->median_low = fmin(result->median, medians.items[trimmed]);
        result->median_high = fmax(result->median, medians.items[medians.count - 1 - trimmed]);
    }
}

static void count_unexplained(struct arena *arena, struct result *result)
{
    double unexplained = (double)result->excluded;
    FOR_EACH (const struct property, count, &result->excluded_by)
        unexplained -= count->number;

    if (unexplained > 0)
        properties_set_number(arena, &result->excluded_by, "impossible", unexplained);
}

/* The reason usually counts the faulty samples. If all of them are faulty because there are two
 * clocks, the verdict on the stamps says more. */
static void distrust(struct arena *arena, const struct timestamps *timestamps,
                     struct result *result)
{
    double most = 0;
    FOR_EACH (const struct property, count, &result->excluded_by) {
        if (count->number > most)
            result->fault = count->key;
        most = fmax(most, count->number);
    }

    const char *reason = timestamps->reason;
    if (result->clock != ON_EVENT_CLOCK || result->count > 0 || isnan(timestamps->offset_ns))
        reason = arena_format(arena, "%zu of %zu samples were faulty (%s)", result->excluded,
                              result->count + result->excluded,
                              trust_list_faults(arena, &result->excluded_by));
    summary_withhold(result, RESULT_UNTRUSTED, reason);
}

void summary_compute(struct arena *arena, const struct timestamps *timestamps,
                     struct result *result)
{
    result->status = RESULT_OK;
    result->reason = NULL;

    struct arena scratch = {0};
    struct numbers pooled = {0};
    summarize_processes(arena, &scratch, result, &pooled);
    summarize_pooled(&pooled, result);
    set_median_interval(&scratch, result);
    count_unexplained(arena, result);
    arena_release_scratch(&scratch, arena);

    const size_t taken = result->count + result->excluded;
    const bool by_stamps = result->clock == ON_EVENT_CLOCK;
    if (by_stamps && timestamps->trust == TRUST_UNUSABLE)
        summary_withhold(result, RESULT_UNTRUSTED, timestamps->reason);
    else if ((double)result->excluded > MOST_EXCLUDED_SHARE * (double)taken)
        distrust(arena, timestamps, result);
    else if (by_stamps && result->unit == UNIT_NS && !result->series &&
             fabs(result->median) < timestamps->step_ns)
        properties_set_flag(arena, &result->observed, BELOW_STEP_KEY, true);
}
