#include "compare/shift.h"

#include <math.h>

#include "base/quantile.h"
#include "compare/student.h"

enum { TRIMMED_PART = 5, FEWEST_IN_A_RUN = 3 };

struct centre centre_of(struct arena *scratch, const struct numbers *values, bool is_logarithmic)
{
    struct numbers sorted = numbers_sorted(scratch, values);
    if (sorted.count == 0)
        return (struct centre){NAN, NAN, 0, NAN};
    const size_t trimmed = sorted.count / TRIMMED_PART;
    const size_t last = sorted.count - 1 - trimmed;
    const double count = (double)sorted.count;
    const double kept = count - 2 * (double)trimmed;
    FOR_EACH (double, value, &sorted)
        *value = is_logarithmic ? log(*value) : *value;
    /* Sums are of distances from one value, so that equal values give it back exactly. */
    const double origin = sorted.items[trimmed];
    const double width = sorted.items[last] - origin;
    double sum = 0;
    for (size_t i = trimmed; i <= last; i++)
        sum += sorted.items[i] - origin;
    const double moved_in_mean = (sum + (double)trimmed * width) / count;
    double squares = 0;
    FOR_EACH (const double, value, &sorted)
        squares += pow(fmin(fmax(*value - origin, 0), width) - moved_in_mean, 2);
    if (kept < 2)
        return (struct centre){origin, NAN, 0, NAN};
    return (struct centre){origin + sum / kept, squares / (kept * (kept - 1)), kept - 1,
                           sqrt(squares / (count - 1))};
}

static struct numbers pool(struct arena *scratch, const struct number_lists *runs,
                           bool *all_positive)
{
    struct numbers pooled = {0};
    FOR_EACH (const struct numbers, run, runs) {
        FOR_EACH (const double, value, run) {
            LIST_PUSH(scratch, &pooled, *value);
            *all_positive &= !(*value <= 0);
        }
    }
    return pooled;
}

struct between_runs {
    double excess_squares;
    double freedom;
};

/* How much more the runs' centres scatter than their own errors account for. */
static void add_scatter(struct arena *scratch, const struct number_lists *runs, bool is_logarithmic,
                        struct between_runs *between)
{
    struct numbers means = {0};
    double sum = 0;
    double expected = 0;
    for (size_t i = 0; runs->count > 1 && i < runs->count; i++) {
        const struct centre centre = centre_of(scratch, &runs->items[i], is_logarithmic);
        if (centre.freedom + 1 >= FEWEST_IN_A_RUN) {
            LIST_PUSH(scratch, &means, centre.mean);
            sum += centre.mean;
            expected += centre.variance;
        }
    }
    if (means.count < 2)
        return;
    const double count = (double)means.count;
    FOR_EACH (const double, mean, &means)
        between->excess_squares += pow(*mean - sum / count, 2);
    between->excess_squares -= expected / count * (count - 1);
    between->freedom += count - 1;
}

struct shift shift_between(struct arena *scratch, const struct number_lists *base,
                           const struct number_lists *new, double run_effect)
{
    struct shift shift = {.is_logarithmic = true};
    const struct numbers base_values = pool(scratch, base, &shift.is_logarithmic);
    const struct numbers new_values = pool(scratch, new, &shift.is_logarithmic);
    const struct centre before = centre_of(scratch, &base_values, shift.is_logarithmic);
    const struct centre after = centre_of(scratch, &new_values, shift.is_logarithmic);
    shift.base = before.mean;
    shift.new = after.mean;
    const double within = before.variance + after.variance;
    shift.error_within = sqrt(within);
    shift.freedom = before.freedom + after.freedom;
    if (within > 0)
        shift.freedom =
            within * within /
            (pow(before.variance, 2) / before.freedom + pow(after.variance, 2) / after.freedom);

    struct between_runs between = {0};
    add_scatter(scratch, base, shift.is_logarithmic, &between);
    add_scatter(scratch, new, shift.is_logarithmic, &between);
    const double shown = between.freedom > 0 ? between.excess_squares / between.freedom : 0;
    const double base_effect =
        fmax(shown, pow(run_effect * before.spread, 2)) / (double)base->count;
    const double new_effect = fmax(shown, pow(run_effect * after.spread, 2)) / (double)new->count;
    shift.error = sqrt(within + base_effect + new_effect);
    return shift;
}

double shift_margin(const struct shift *shift)
{
    return shift->error > 0 ? shift->error * student_bound(0.05, shift->freedom) : shift->error;
}

double shift_chance(const struct shift *shift, double level, double direction)
{
    const double excess = direction * (shift->new - shift->base - level);
    if (shift->error > 0)
        return student_tail(excess / shift->error, shift->freedom);
    return shift->error == 0 && excess > 0 ? 0 : 1;
}
