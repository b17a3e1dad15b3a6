/* Trimmed means with their winsorized variance, and the shift between two of them (Yuen's
 * method). */
#include "analysis/statistics/statistics.h"

#include <math.h>

#include "base/quantile.h"

enum { TRIM_ONE_IN = 5 };

struct trimmed_mean trimmed_mean_of(struct arena *scratch, const struct numbers *values,
                                    enum scale scale)
{
    return trimmed_mean_by(scratch, values, scale, TRIM_ONE_IN);
}

struct trimmed_mean trimmed_mean_by(struct arena *scratch, const struct numbers *values,
                                    enum scale scale, size_t one_in)
{
    const struct numbers sorted = numbers_sorted(scratch, values);
    if (sorted.count == 0)
        return (struct trimmed_mean){NAN, NAN, 0};

    if (scale == LOG_SCALE)
        FOR_EACH (double, value, &sorted)
            *value = log(*value);
    if (sorted.count == 1)
        return (struct trimmed_mean){sorted.items[0], NAN, 0};

    const size_t trimmed = sorted.count / one_in;
    const size_t last = sorted.count - 1 - trimmed;
    const double count = (double)sorted.count;
    const double kept = count - 2 * (double)trimmed;

    /* Sums are of distances from one value, so that equal values give it back exactly. */
    const double origin = sorted.items[trimmed];
    const double range = sorted.items[last] - origin;
    double sum = 0;
    for (size_t i = trimmed; i <= last; i++)
        sum += sorted.items[i] - origin;

    const double winsorized_mean = (sum + (double)trimmed * range) / count;
    double sum_of_squares = 0;
    FOR_EACH (const double, value, &sorted) {
        const double winsorized = fmin(fmax(*value - origin, 0), range);
        sum_of_squares += pow(winsorized - winsorized_mean, 2);
    }

    return (struct trimmed_mean){
        .mean = origin + sum / kept,
        .variance = sum_of_squares / (kept * (kept - 1)),
        .degrees_of_freedom = kept - 1,
    };
}

/* The noise model's constants were measured on about this many runs. */
#define MODEL_DEGREES_OF_FREEDOM 30.0

/* Trimming five runs would leave too few to show their spread. */
enum { TRIM_ONE_RUN_IN = 6 };

struct side_summary {
    struct trimmed_mean of_runs;
    double runs;
    double variance_within; /* Of one run's mean, by its processes; zero if it has only one. */
    double freedom_within;
    double lowest; /* Of the runs' means. */
    double highest;
};

static bool are_positive(const struct numbers *values)
{
    FOR_EACH (const double, value, values)
        if (*value <= 0)
            return false;
    return true;
}

static bool are_all_positive(const struct number_lists *runs)
{
    FOR_EACH (const struct numbers, values, runs)
        if (!are_positive(values))
            return false;
    return true;
}

void shift_add_variance(struct shift *shift, double variance, double degrees_of_freedom)
{
    shift->variance += variance;
    if (variance > 0)
        shift->uncertainty += variance * variance / degrees_of_freedom;
}

static struct side_summary summarize(struct arena *scratch, const struct number_lists *runs,
                                     enum scale scale)
{
    struct side_summary side = {.runs = (double)runs->count, .lowest = NAN, .highest = NAN};
    struct numbers means = {0};
    FOR_EACH (const struct numbers, values, runs) {
        const struct trimmed_mean run = trimmed_mean_of(scratch, values, scale);
        LIST_PUSH(scratch, &means, run.mean);
        side.lowest = fmin(side.lowest, run.mean);
        side.highest = fmax(side.highest, run.mean);
        if (run.degrees_of_freedom > 0) {
            side.variance_within += run.variance / side.runs;
            side.freedom_within += run.degrees_of_freedom;
        }
    }

    side.of_runs = trimmed_mean_by(scratch, &means, LINEAR_SCALE, TRIM_ONE_RUN_IN);
    return side;
}

/* Where the runs scatter more than was predicted, their own variance is taken. The greater the
 * excess, the more that estimate rests on their few degrees of freedom. A side with only one run is
 * assumed to scatter as the other does. */
static void add_excess_between_runs(struct shift *shift, const struct side_summary sides[2])
{
    double sum_of_squares = 0;
    double freedom = 0;
    for (const struct side_summary *side = sides; side < sides + 2; side++) {
        if (side->runs > 1) {
            sum_of_squares +=
                side->of_runs.variance * side->runs * side->of_runs.degrees_of_freedom;
            freedom += side->of_runs.degrees_of_freedom;
        }
    }
    if (freedom == 0)
        return;

    const double observed = sum_of_squares / freedom * (1 / sides[0].runs + 1 / sides[1].runs);
    if (observed > shift->variance) {
        const double unpredicted_share = 1 - shift->variance / observed;
        shift->uncertainty += unpredicted_share * observed * observed / freedom;
        shift->variance = observed;
    }
}

/* Of all the orderings of the two sides' runs, one puts every new run beyond every base run. */
static void set_gap(struct shift *shift, const struct side_summary *base,
                    const struct side_summary *new)
{
    shift->gap = shift->change > 0 ? new->lowest - base->highest : base->lowest - new->highest;
    shift->orderings = 1;
    for (size_t run = 1; run <= (size_t) new->runs; run++)
        shift->orderings *= (base->runs + (double)run) / (double)run;
}

struct shift shift_unpaired(struct arena *scratch, const struct number_lists *base,
                            const struct number_lists *new, struct run_noise noise)
{
    const enum scale scale =
        are_all_positive(base) && are_all_positive(new) ? LOG_SCALE : LINEAR_SCALE;
    const struct side_summary sides[] = {summarize(scratch, base, scale),
                                         summarize(scratch, new, scale)};
    struct shift shift = {scale, sides[0].of_runs.mean,
                          sides[1].of_runs.mean - sides[0].of_runs.mean};

    for (const struct side_summary *side = sides; side < sides + 2; side++) {
        if (side->runs < 2 && side->freedom_within == 0)
            shift.variance = NAN;

        const double of_one_run = side->variance_within * (1 + pow(noise.factor, 2));
        shift_add_variance(&shift, of_one_run / side->runs, side->freedom_within);
        shift_add_error(&shift, noise.floor / sqrt(side->runs));
    }

    add_excess_between_runs(&shift, sides);
    set_gap(&shift, &sides[0], &sides[1]);
    return shift;
}

struct shift shift_paired(struct arena *scratch, const struct numbers *base,
                          const struct numbers *new)
{
    const enum scale scale = are_positive(base) && are_positive(new) ? LOG_SCALE : LINEAR_SCALE;
    struct numbers changes = {0};
    for (size_t i = 0; i < base->count && i < new->count; i++)
        LIST_PUSH(scratch, &changes,
                  scale == LOG_SCALE ? log(new->items[i]) - log(base->items[i])
                                     : new->items[i] - base->items[i]);

    const struct trimmed_mean change = trimmed_mean_of(scratch, &changes, LINEAR_SCALE);
    struct shift shift = {scale, trimmed_mean_of(scratch, base, scale).mean, change.mean};
    shift_add_variance(&shift, change.variance, change.degrees_of_freedom);
    return shift;
}

double shift_scale_share(const struct shift *shift, double share)
{
    if (shift->scale == LOG_SCALE)
        return share;

    /* The smaller side counts, or a large change would widen its own interval. */
    const double smaller = fmin(fabs(shift->base), fabs(shift->base + shift->change));
    return expm1(fabs(share)) * smaller;
}

void shift_add_error(struct shift *shift, double share)
{
    shift_add_variance(shift, pow(shift_scale_share(shift, share), 2), MODEL_DEGREES_OF_FREEDOM);
}

void shift_raise_variance(struct shift *shift, double variance)
{
    shift_add_variance(shift, fmax(0, variance - shift->variance), MODEL_DEGREES_OF_FREEDOM);
}

double shift_degrees_of_freedom(const struct shift *shift)
{
    return shift->variance * shift->variance / shift->uncertainty;
}

double shift_margin_of_error(const struct shift *shift, double tail)
{
    /* Zero without any noise, and NaN without replicates. */
    if (!(shift->uncertainty > 0) || isnan(shift->variance))
        return sqrt(shift->variance);
    return sqrt(shift->variance) * student_critical_value(tail, shift_degrees_of_freedom(shift));
}
