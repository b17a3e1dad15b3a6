/* How far one set of replicates lies from another, and how sure that is. Each way of estimating
 * gives a `struct shift`, and verdicts know nothing else of it. */
#pragma once

#include "analysis/statistics/trimmed_mean.h"

struct shift {
    enum scale scale; /* Of all that follows. */
    double base;
    double change;
    double variance;    /* Of the change; NaN with a single replicate. */
    double uncertainty; /* Of that variance: the sum of each part's square over its freedom. */
};

/* How far the means of two runs lie apart before either has been repeated. */
struct run_noise {
    double factor; /* Times the standard error that a run's own processes give it. */
    double floor;  /* A share of the figure. */
};

/* Each list holds one run's processes, and each run counts once. The variance is what `noise`
 * predicts, or what several runs show if that is more. The scale is logarithmic if it can be. */
struct shift shift_unpaired(struct arena *scratch, const struct number_lists *base,
                            const struct number_lists *new, struct run_noise noise);

/* The lists are of one length, and the values in one place are a pair. */
struct shift shift_paired(struct arena *scratch, const struct numbers *base,
                          const struct numbers *new);

/* Adds an error that is known beforehand, as a standard deviation and a share of the figure. */
void shift_add_error(struct shift *shift, double share);

/* Where more data show that the variance is at least this. */
void shift_raise_variance(struct shift *shift, double variance);

/* What a share of the figure is on the shift's scale. */
double shift_scale_share(const struct shift *shift, double share);

/* Satterthwaite's. */
double shift_degrees_of_freedom(const struct shift *shift);

/* The truth lies further than this on one side of the estimate with probability `tail`. */
double shift_margin_of_error(const struct shift *shift, double tail);
