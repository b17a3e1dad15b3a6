#pragma once

#include "base/list.h"

#define DEFAULT_THRESHOLD 0.1

/* How often `check` and `ab` may judge a measurement as it grows. */
enum { MOST_LOOKS = 4 };

/* Unless told otherwise, they go on for this many times the budget of the plan. */
#define DEFAULT_BUDGETS 2

struct compare_options {
    double threshold;         /* The smallest change that counts: 0.1 is 10%. */
    struct strings selectors; /* Devices of the baseline; none is all. */
    struct strings only;      /* Patterns of result ids; none is all. */
    struct strings pairs;     /* See matching_solve. */
    bool may_measure_more;    /* The new side may grow, and be judged again. */
    const char *advice;       /* What would help, should the comparison be inconclusive. */
};
