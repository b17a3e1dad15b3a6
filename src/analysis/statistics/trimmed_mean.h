/* The mean without the lowest and the highest fifth, which a few odd processes do not move. */
#pragma once

#include "base/list.h"

enum scale { LINEAR_SCALE, LOG_SCALE };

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
