/* The slope of a line that two sets of points share, each at a level of its own. */
#pragma once

#include "base/list.h"

struct slope {
    double value;
    double deviation;
};

/* Sums around each set's own mean. It starts zeroed. */
struct scatter {
    double xx;
    double xy;
    double yy;
    double degrees_of_freedom;
};

/* The lists are of one length. A point with a NaN is left out. */
void scatter_add_set(struct scatter *scatter, const struct numbers *x, const struct numbers *y);

/* What is known of the slope after these points. Each x has an error of `x_noise`, so a scatter no
 * wider than that teaches nothing. However well the points fit, their slope is doubted by
 * `fit_error`, which is above zero. */
struct slope slope_update(struct slope prior, const struct scatter *scatter, double x_noise,
                          double fit_error);
