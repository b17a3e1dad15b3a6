/* From a shift to a verdict. */
#pragma once

#include "compare/statistics/shift.h"
#include "compare/verdicts/allowance.h"
#include "model/comparison.h"

enum { FEWEST_REPLICATES = 5 };

/* Family-wise error rates. Bonferroni's correction shares each evenly among its family's tests. */
#define PRIMARY_ERROR_RATE 0.01
#define SECONDARY_ERROR_RATE 0.005
#define MODEL_ERROR_RATE 0.005

struct hypothesis_test {
    struct shift shift;
    struct allowance allowance;
    double threshold;
    double floor;               /* The least change that the clock shows, in the result's unit. */
    double alpha;               /* The significance level: this test's share of an error rate. */
    size_t replicates;          /* Of the side with fewer. */
    const char *replicate_name; /* "processes a side" or "hosts" */
    bool took_turns;            /* Then the only allowance is for the delay kernel. */
};

/* Fills in the result's numbers, verdict and reason. */
void judge(struct arena *arena, const struct hypothesis_test *test, struct compared_result *result);
