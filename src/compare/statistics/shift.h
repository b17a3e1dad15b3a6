/* How far one set of replicates lies from another, and how sure that is. Each way of estimating
 * gives a `struct shift`, and verdicts know nothing else of it. */
#pragma once

#include "compare/statistics/trimmed_mean.h"

struct shift {
    enum scale scale; /* Of all that follows. */
    double base;
    double new;
    double standard_error;        /* Of new - base; NaN with a single replicate. */
    double standard_error_within; /* The part of it that more replicates would shrink. */
    double degrees_of_freedom;
};

/* The values of all runs in one list. That of a single run is not copied. */
struct numbers replicates_pooled(struct arena *arena, const struct number_lists *runs);

/* Yuen's difference of trimmed means, on a log scale if all values are positive. Each list holds
 * one run's processes. Runs differ by more than their processes suggest: by `run_effect` times
 * their deviation, or by what several runs of a side show, whichever is more. */
struct shift shift_unpaired(struct arena *scratch, const struct number_lists *base,
                            const struct number_lists *new, double run_effect);

/* The one-sample estimate from the logarithm of each pair's base, and of its new over base. */
struct shift shift_paired(struct arena *scratch, const struct numbers *log_bases,
                          const struct numbers *log_ratios);

/* Half the width of the 90% confidence interval. */
double shift_margin_of_error(const struct shift *shift);

/* One-sided: a `direction` of 1 tests for a shift above `null_shift`, and -1 for one below. */
double shift_p_value(const struct shift *shift, double null_shift, double direction);
