/* How one run's result stands to another's, as measured. It decides no verdict: compare/ does. */
#pragma once

#include <math.h>

#include "compare/collection/factors.h"

/* A `struct run_noise`: runs at different times differ by more than their processes show. */
#define DRIFT_BETWEEN_RUNS ((struct run_noise){.factor = 1, .floor = 0.015})

/* With its 95% interval. Any of the three may be NaN. */
struct ratio {
    double value;
    double low;
    double high;
    double t_statistic; /* Of the processes' own estimate. */
    double degrees_of_freedom;
};

enum direction { DIRECTION_UNCLEAR, DIRECTION_HIGHER, DIRECTION_LOWER, DIRECTION_COUNT };

#define NO_RATIO ((struct ratio){NAN, NAN, NAN})

struct observation {
    struct run run;
    const struct result *result;
};

struct ratio ratio_of_medians(struct arena *arena, struct observation base, struct observation new);

/* Of p99. It has an interval only where every process has samples enough for a p99 of its own. */
struct ratio ratio_of_tails(struct arena *arena, struct observation base, struct observation new);

/* Whether it differs from 1 beyond chance, given that a reader looks at `among` such ratios. */
enum direction ratio_direction(const struct ratio *ratio, size_t among);

/* By method, clock and unit. The parameters may still differ. */
bool results_are_alike(const struct result *left, const struct result *right);
