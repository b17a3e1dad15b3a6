#pragma once

#include "model/recording.h"

struct line {
    double intercept;
    double slope;
    double r_squared;
    double worst_error; /* The largest distance of a point from the line, as a share of its y. */
};

/* Theil and Sen's line: the median slope between all pairs of points. */
struct line line_through(struct arena *arena, const struct numbers *x, const struct numbers *y);

/* Gives a fitted result one sample for each process, from the points of its series, and notes the
 * quality of the fit. False if no process has three points. */
bool line_fit_samples(struct arena *arena, const struct results *points,
                      const struct derivation *derivation, struct result *fitted);
