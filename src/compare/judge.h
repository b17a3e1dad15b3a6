/* From a shift to a verdict. */
#pragma once

#include "compare/allowance.h"
#include "compare/shift.h"
#include "model/comparison.h"

enum { FEWEST_REPLICATES = 5 };

/* The chance of a false regression is shared out in three families, and evenly within each. */
#define PRIMARY_ERROR_RATE 0.01
#define SECONDARY_ERROR_RATE 0.005
#define MODEL_ERROR_RATE 0.005

struct trial {
    struct shift shift;
    struct allowance allowance;
    double threshold;
    double floor;               /* In the result's unit. */
    double error_rate;          /* This result's share. */
    size_t replicates;          /* Of the side with fewer. */
    const char *replicate_name; /* "processes a side" or "hosts" */
    bool took_turns;            /* Then the only allowance is for the delay kernel. */
};

/* Fills in the result's numbers, verdict and reason. */
void judge(struct arena *arena, const struct trial *trial, struct compared_result *result);
