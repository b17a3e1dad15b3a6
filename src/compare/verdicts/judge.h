/* From an estimate to an interval, and from that interval alone to a verdict. */
#pragma once

#include "compare/verdicts/estimate.h"

enum { FEWEST_REPLICATES = 5 };

/* The chances of a false regression, 1% in all. Bonferroni's correction shares each evenly among
 * its family's tests. */
#define DECISIVE_ERROR_RATE 0.005
#define OTHERS_ERROR_RATE 0.0025
#define MODEL_ERROR_RATE 0.0025

struct hypothesis_test {
    struct estimate estimate;
    double threshold;
    double floor; /* No smaller change counts; in the result's unit. */
    double alpha; /* This test's share of an error rate. */
    size_t looks; /* How often the data may be judged as they grow. The looks share all errors. */
};

/* The result brings its base and new figures. This fills in its other numbers, its verdict and its
 * reason. */
void judge(const struct hypothesis_test *test, struct compared_result *result);

/* Whether a change as measured is surely twofold, and one that would count. */
bool judge_has_doubled(const struct hypothesis_test *test, const struct shift *measured);
