#include "compare/statistics/shift.h"

#include <math.h>

#include "compare/statistics/student.h"

#define INTERVAL_TAIL 0.05
enum { FEWEST_IN_A_RUN = 3 };

/* The variance component of runs: how much more their means scatter than their own standard errors
 * account for. */
struct between_runs {
    double excess_sum_of_squares;
    double degrees_of_freedom;
};

static bool are_positive(const struct numbers *values)
{
    FOR_EACH (const double, value, values)
        if (*value <= 0)
            return false;
    return true;
}

struct numbers replicates_pooled(struct arena *arena, const struct number_lists *runs)
{
    if (runs->count == 1)
        return runs->items[0];

    struct numbers pooled = {0};
    FOR_EACH (const struct numbers, run, runs)
        FOR_EACH (const double, value, run)
            LIST_PUSH(arena, &pooled, *value);
    return pooled;
}

static void add_between_runs(struct arena *scratch, const struct number_lists *runs,
                             enum scale scale, struct between_runs *between)
{
    if (runs->count < 2)
        return;

    struct numbers means = {0};
    double sum_of_means = 0;
    double sum_of_variances = 0;
    FOR_EACH (const struct numbers, values, runs) {
        const struct trimmed_mean run = trimmed_mean_of(scratch, values, scale);
        if (run.degrees_of_freedom + 1 >= FEWEST_IN_A_RUN) {
            LIST_PUSH(scratch, &means, run.mean);
            sum_of_means += run.mean;
            sum_of_variances += run.variance;
        }
    }
    if (means.count < 2)
        return;

    const double count = (double)means.count;
    FOR_EACH (const double, mean, &means)
        between->excess_sum_of_squares += pow(*mean - sum_of_means / count, 2);
    between->excess_sum_of_squares -= sum_of_variances / count * (count - 1);
    between->degrees_of_freedom += count - 1;
}

/* Of one run's mean: what the runs have shown, or else what is assumed of them. */
static double run_variance(const struct between_runs *between, double assumed_deviation)
{
    double observed = 0;
    if (between->degrees_of_freedom > 0)
        observed = between->excess_sum_of_squares / between->degrees_of_freedom;
    return fmax(observed, pow(assumed_deviation, 2));
}

static double welch_degrees_of_freedom(const struct trimmed_mean *base,
                                       const struct trimmed_mean *new)
{
    const double variance = base->variance + new->variance;
    if (variance > 0)
        return variance * variance /
               (pow(base->variance, 2) / base->degrees_of_freedom +
                pow(new->variance, 2) / new->degrees_of_freedom);
    return base->degrees_of_freedom + new->degrees_of_freedom;
}

struct shift shift_unpaired(struct arena *scratch, const struct number_lists *base,
                            const struct number_lists *new, double run_effect)
{
    const struct numbers base_values = replicates_pooled(scratch, base);
    const struct numbers new_values = replicates_pooled(scratch, new);
    const enum scale scale =
        are_positive(&base_values) && are_positive(&new_values) ? LOG_SCALE : LINEAR_SCALE;

    const struct trimmed_mean before = trimmed_mean_of(scratch, &base_values, scale);
    const struct trimmed_mean after = trimmed_mean_of(scratch, &new_values, scale);
    const double within = before.variance + after.variance;

    struct between_runs between = {0};
    add_between_runs(scratch, base, scale, &between);
    add_between_runs(scratch, new, scale, &between);
    const double between_base =
        run_variance(&between, run_effect * before.winsorized_deviation) / (double)base->count;
    const double between_new =
        run_variance(&between, run_effect * after.winsorized_deviation) / (double)new->count;

    return (struct shift){
        .scale = scale,
        .base = before.mean,
        .new = after.mean,
        .standard_error = sqrt(within + between_base + between_new),
        .standard_error_within = sqrt(within),
        .degrees_of_freedom = welch_degrees_of_freedom(&before, &after),
    };
}

struct shift shift_paired(struct arena *scratch, const struct numbers *log_bases,
                          const struct numbers *log_ratios)
{
    const double base = trimmed_mean_of(scratch, log_bases, LINEAR_SCALE).mean;
    const struct trimmed_mean difference = trimmed_mean_of(scratch, log_ratios, LINEAR_SCALE);

    return (struct shift){
        .scale = LOG_SCALE,
        .base = base,
        .new = base + difference.mean,
        .standard_error = sqrt(difference.variance),
        .standard_error_within = sqrt(difference.variance),
        .degrees_of_freedom = difference.degrees_of_freedom,
    };
}

double shift_margin_of_error(const struct shift *shift)
{
    if (shift->standard_error > 0)
        return shift->standard_error *
               student_critical_value(INTERVAL_TAIL, shift->degrees_of_freedom);

    /* Zero without any noise, and NaN without replicates. */
    return shift->standard_error;
}

double shift_p_value(const struct shift *shift, double null_shift, double direction)
{
    const double excess = direction * (shift->new - shift->base - null_shift);
    if (shift->standard_error > 0)
        return student_survival(excess / shift->standard_error, shift->degrees_of_freedom);

    /* Without any noise an excess is certain, and without replicates nothing is. */
    return shift->standard_error == 0 && excess > 0 ? 0 : 1;
}
