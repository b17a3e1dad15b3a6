/* Fits a slope to points whose x has errors too, and combines it with a prior estimate. */
#include "analysis/statistics/statistics.h"

#include <math.h>

enum { FEWEST_DEGREES_OF_FREEDOM = 6 };

/* Welford's running sums. */
void scatter_add_set(struct scatter *scatter, const struct numbers *x, const struct numbers *y)
{
    double count = 0;
    double mean_x = 0;
    double mean_y = 0;
    for (size_t i = 0; i < x->count && i < y->count; i++) {
        const double off_x = x->items[i] - mean_x;
        const double off_y = y->items[i] - mean_y;
        if (!isfinite(off_x + off_y))
            continue;

        count++;
        mean_x += off_x / count;
        mean_y += off_y / count;

        const double weight = (count - 1) / count;
        scatter->xx += weight * off_x * off_x;
        scatter->xy += weight * off_x * off_y;
        scatter->yy += weight * off_y * off_y;
    }
    scatter->degrees_of_freedom += fmax(0, count - 1);
}

struct slope slope_update(struct slope prior, const struct scatter *scatter, double x_noise,
                          double fit_error)
{
    /* Errors in x would flatten the line, so only the spread beyond them counts. */
    const double true_xx = scatter->xx - scatter->degrees_of_freedom * x_noise * x_noise;
    if (scatter->degrees_of_freedom < FEWEST_DEGREES_OF_FREEDOM || true_xx < scatter->xx / 2)
        return prior;

    const double fitted = scatter->xy / true_xx;
    const double residual = fmax(0, scatter->yy - scatter->xy * scatter->xy / scatter->xx);
    const double variance =
        residual / (scatter->degrees_of_freedom - 1) * scatter->xx / (true_xx * true_xx) +
        fit_error * fit_error;

    /* The prior and the fitted slope are each weighted by their precision. */
    const double prior_variance = prior.deviation * prior.deviation;
    const double weight = prior_variance / (prior_variance + variance);
    return (struct slope){prior.value + weight * (fitted - prior.value), sqrt(weight * variance)};
}
