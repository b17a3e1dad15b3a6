/* How far one set of replicates lies from another: Yuen's difference of trimmed means, which a few
 * odd processes do not move. */
#pragma once

#include "base/list.h"

struct centre {
    double mean;     /* Without the lowest and the highest fifth. */
    double variance; /* Of that mean. */
    double freedom;
    double spread; /* The standard deviation, with those fifths moved in. */
};

/* On the logarithms if `is_logarithmic`. NaNs are left out. */
struct centre centre_of(struct arena *scratch, const struct numbers *values, bool is_logarithmic);

struct shift {
    bool is_logarithmic;
    double base;
    double new;
    double error; /* Of new - base; NaN with a single replicate. */
    double freedom;
    double error_within; /* The part of it that more processes would shrink. */
};

/* Each list holds one run's processes. Logarithms are used if all values are positive. Runs differ
 * by more than their processes suggest: by `run_effect` times their spread, or by what several
 * runs of a side show, whichever is more. */
struct shift shift_between(struct arena *scratch, const struct number_lists *base,
                           const struct number_lists *new, double run_effect);

/* Half the width of the 90% interval. */
double shift_margin(const struct shift *shift);

/* The chance of a shift this far above `level`, were `level` the truth; with a `direction` of -1,
 * this far below. */
double shift_chance(const struct shift *shift, double level, double direction);
