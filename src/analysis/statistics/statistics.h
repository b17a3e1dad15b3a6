/* The statistics that comparisons and histories rest on. They work on plain lists of numbers, and
 * know nothing of reports. docs/comparison-method.md says how they are used. */
#pragma once

#include "base/list.h"

/* The probability of a value above `t` in Student's distribution, for any positive degrees of
 * freedom. */
double student_survival(double t, double degrees_of_freedom);

/* The value that is exceeded with probability `alpha`, which is at most a half. */
double student_critical_value(double alpha, double degrees_of_freedom);

enum scale { LINEAR_SCALE, LOG_SCALE };

/* The mean without the lowest and the highest fifth, which a few odd processes do not move. */
struct trimmed_mean {
    double mean;
    double variance; /* Of that mean: its squared standard error. NaN for a single value. */
    double degrees_of_freedom;
};

/* NaNs are left out. */
struct trimmed_mean trimmed_mean_of(struct arena *scratch, const struct numbers *values,
                                    enum scale scale);

/* The same with another share cut from each end. */
struct trimmed_mean trimmed_mean_by(struct arena *scratch, const struct numbers *values,
                                    enum scale scale, size_t one_in);

/* How far one set of replicates lies from another, and how sure that is. */
struct shift {
    enum scale scale; /* The other fields are on this scale. */
    double base;
    double change;
    double variance;    /* Of the change; NaN with a single replicate. */
    double uncertainty; /* The denominator of the Welch-Satterthwaite equation. */

    /* Between the closest runs of the two sides; negative if the sides overlap. However runs
     * scatter, the true change is smaller than the gap only once in so many `orderings` of the
     * runs (Mann and Whitney's test). */
    double gap;
    double orderings;
};

/* How far the mean of a run is expected to move when the run is repeated. */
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

/* Adds a variance that was estimated with so many degrees of freedom. */
void shift_add_variance(struct shift *shift, double variance, double degrees_of_freedom);

/* Adds an error that is known beforehand, as a standard deviation and a share of the figure. */
void shift_add_error(struct shift *shift, double share);

/* Raises the variance to this, for a caller whose other data show that it is at least so large. */
void shift_raise_variance(struct shift *shift, double variance);

/* What a share of the figure is on the shift's scale. */
double shift_scale_share(const struct shift *shift, double share);

/* By the Welch-Satterthwaite equation. */
double shift_degrees_of_freedom(const struct shift *shift);

/* The truth lies further than this on one side of the estimate with probability `tail`. */
double shift_margin_of_error(const struct shift *shift, double tail);

/* The slope of a line that several sets of points share, each set with an intercept of its own. */
struct slope {
    double value;
    double deviation;
};

/* Sums of squares and products around each set's own mean. It starts zeroed. */
struct scatter {
    double xx;
    double xy;
    double yy;
    double degrees_of_freedom;
};

/* The lists are of one length. A point with a NaN is left out. */
void scatter_add_set(struct scatter *scatter, const struct numbers *x, const struct numbers *y);

/* Updates a prior estimate of the slope with these points. Each x has an error of `x_noise`, so
 * points that scatter no wider than that leave the prior as it is. `fit_error`, which is above
 * zero, is the least standard error that the points' own slope is given. */
struct slope slope_update(struct slope prior, const struct scatter *scatter, double x_noise,
                          double fit_error);

/* A level is a stretch of a series without a step. A shorter stretch than this is a spike, and
 * belongs to no level. */
enum { FEWEST_POINTS_OF_A_LEVEL = 3 };

struct series_point {
    double value;
    double deviation;   /* What its own data say of its error; NaN if nothing. */
    bool follows_cause; /* Something happened just before it, so a step is likelier here. */
};

struct level {
    size_t first; /* Positions in the series. Spikes may lie between them. */
    size_t last;
    size_t count;
    double mean;
};

LIST_TYPE(series_points, struct series_point);
LIST_TYPE(levels, struct level);

/* Change-point detection: splits a series into levels. Neighbouring levels differ by
 * `smallest_step` or more. A series of independent points that has no step is given one with a
 * probability of about `false_alarm`. */
struct levels levels_find(struct arena *arena, const struct series_points *points,
                          double smallest_step, double false_alarm);
