/* What the verdicts of a comparison add up to. */
#pragma once

#include "model/comparison.h"

enum strictness {
    STRICTNESS_DEFAULT,
    STRICTNESS_STRICT, /* A pass must be conclusive. */
    STRICTNESS_BISECT, /* That too; and what is only missing or has failed is no regression. */
};

enum outcome { OUTCOME_PASS, OUTCOME_REGRESSION, OUTCOME_UNDECIDED };

/* Sets the verdicts of devices, models and the whole from those of the results. */
void comparison_sum_up(struct comparison *comparison);

enum outcome comparison_outcome(const struct comparison *comparison, enum strictness strictness);
