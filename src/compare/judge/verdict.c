/* From an estimate to an interval, and from that interval alone to a verdict. */
#include "compare/judge/judge.h"
#include <math.h>

/* Beyond each end of an interval. */
#define INTERVAL_TAIL 0.05
/* A change is seen four times in five if it is this many standard errors beyond the margin. */
#define PROBABLY_SEEN 0.84
/* Chance hardly ever makes so many standard errors. */
#define SURE_ERRORS 3
/* Keeps a change of exactly the threshold from passing it by rounding. */
#define NUDGE 1e-9

/* On the shift's scale. */
struct interval {
    double low;
    double high;
};

static double in_unit(const struct shift *shift, double value)
{
    return shift->scale == LOG_SCALE ? exp(value) : value;
}

/* On the shift's scale. Swapping the sides leaves it as it is. */
static double smallest_change(const struct shift *shift, double threshold, double floor)
{
    const double lower =
        fmin(fabs(in_unit(shift, shift->base)), fabs(in_unit(shift, shift->base + shift->change)));
    const double smallest = fmax(threshold * lower, floor);
    return (1 + NUDGE) * (shift->scale == LOG_SCALE ? log1p(smallest / lower) : smallest);
}

/* How far from no change an estimate must be, to be sure. */
static double strict_margin(const struct hypothesis_test *test)
{
    const struct shift *shift = &test->estimate.shift;
    const double alpha = test->alpha / (double)test->analyses;
    double by_chance = shift_margin_of_error(shift, alpha);

    /* A few slow runs widen Student's interval, but leave the gap between the sides as it is. */
    if (shift->orderings * alpha >= 1) {
        const double by_host = SURE_ERRORS * shift_scale_share(shift, test->estimate.host_error);
        by_chance = fmin(by_chance, fabs(shift->change) - shift->gap + fabs(by_host));
    }
    return by_chance + shift_scale_share(shift, test->estimate.allowance);
}

/* A change that would count is one among many that chance could have made. So the end that faces
 * no change is moved out, until it is wrong no more often than this test may be. */
static struct interval interval_of(const struct hypothesis_test *test, double smallest)
{
    const struct shift *shift = &test->estimate.shift;
    const double margin = shift_margin_of_error(shift, INTERVAL_TAIL / (double)test->analyses);
    struct interval interval = {shift->change - margin, shift->change + margin};

    if (shift->change > smallest)
        interval.low = shift->change - strict_margin(test);
    if (shift->change < -smallest)
        interval.high = shift->change + strict_margin(test);
    return interval;
}

static enum verdict verdict_of(double change, struct interval interval, double smallest)
{
    if (change > smallest && interval.low > 0)
        return VERDICT_REGRESSED;
    if (change < -smallest && interval.high < 0)
        return VERDICT_IMPROVED;
    if (interval.low >= -smallest && interval.high <= smallest)
        return VERDICT_UNCHANGED;
    return VERDICT_INCONCLUSIVE;
}

static const char *why_inconclusive(const struct estimate *estimate, struct interval interval,
                                    double smallest)
{
    const struct shift *shift = &estimate->shift;
    const double size = fabs(shift->change);
    if (pow(shift_scale_share(shift, estimate->host_error), 2) > shift->variance / 2)
        return "the host changed too, in its speed or its scheduling";
    if (size > smallest && size < 1.2 * shift_scale_share(shift, estimate->allowance))
        return estimate->is_paired
                   ? "the host alone can move it as much"
                   : "the host alone can move it as much; `cllatency ab` would tell";
    if (interval.high <= smallest)
        return "not slower by as much as the threshold, and perhaps faster";
    if (sqrt(shift->variance) < smallest / 4)
        return "too close to the threshold to tell";
    return "too noisy to tell";
}

/* To six decimals. Adding zero turns -0 into 0. */
static double rounded(double value)
{
    return round(value * 1e6) / 1e6 + 0.0;
}

/* NaN unless both figures are positive. */
static double as_ratio(const struct shift *shift, double change,
                       const struct compared_result *result)
{
    if (shift->scale == LOG_SCALE)
        return rounded(exp(change));
    return result->base > 0 && result->new > 0 ? rounded(1 + change / result->base) : (double)NAN;
}

/* Where there are ratios, the change as measured gets the same interval around itself. */
static void set_numbers(const struct shift *shift, struct interval interval,
                        struct compared_result *result)
{
    result->judged_ratio = as_ratio(shift, shift->change, result);
    result->judged_low = as_ratio(shift, interval.low, result);
    result->judged_high = as_ratio(shift, interval.high, result);

    struct interval in_time = interval;
    if (shift->scale == LOG_SCALE) {
        in_time.low = exp(interval.low - shift->change) * result->new - result->base;
        in_time.high = exp(interval.high - shift->change) * result->new - result->base;
    }

    result->delta = rounded(result->new - result->base);
    result->delta_low = rounded(in_time.low);
    result->delta_high = rounded(in_time.high);

    if (result->base > 0 && result->new > 0) {
        result->ratio = rounded(result->new / result->base);
        result->ratio_low = rounded(1 + in_time.low / result->base);
        result->ratio_high = rounded(1 + in_time.high / result->base);
    }
}

/* What would probably have been seen, but no more than the verdict rules out, and no less than the
 * interval leaves open. */
static double resolution_of(const struct hypothesis_test *test, struct interval interval,
                            enum verdict verdict, double smallest)
{
    const struct shift *shift = &test->estimate.shift;
    double least = strict_margin(test) + PROBABLY_SEEN * sqrt(shift->variance);
    least = fmax(least, smallest_change(shift, 0, test->floor));
    if (verdict == VERDICT_UNCHANGED)
        least = fmin(least, smallest);
    if (verdict != VERDICT_REGRESSED)
        least = fmax(least, interval.high);
    return least;
}

void judge(const struct hypothesis_test *test, struct compared_result *result)
{
    const struct estimate *estimate = &test->estimate;
    const double smallest = smallest_change(&estimate->shift, test->threshold, test->floor);

    /* So few could give an interval, but not one to rely on. */
    if (estimate->replicates < FEWEST_REPLICATES) {
        set_numbers(&estimate->shift, (struct interval){NAN, NAN}, result);
        result->verdict = VERDICT_INCONCLUSIVE;
        result->reason = "it was measured in fewer than five processes a side";
        return;
    }

    const struct interval interval = interval_of(test, smallest);
    set_numbers(&estimate->shift, interval, result);
    result->verdict = verdict_of(estimate->shift.change, interval, smallest);
    result->reason = "";
    if (result->verdict == VERDICT_INCONCLUSIVE)
        result->reason = why_inconclusive(estimate, interval, smallest);

    if (estimate->shift.scale == LOG_SCALE)
        result->variance = estimate->shift.variance;
    result->host_error = estimate->host_error;
    result->floor = test->floor;
    if (result->decisive)
        result->resolution = as_ratio(
            &estimate->shift, resolution_of(test, interval, result->verdict, smallest), result);
}
