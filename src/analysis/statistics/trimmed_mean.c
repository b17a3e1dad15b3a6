#include "analysis/statistics/trimmed_mean.h"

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
