#pragma once

#include "base/list.h"

#define DEFAULT_THRESHOLD 0.1

struct compare_options {
    double threshold;         /* The smallest change that counts: 0.1 is 10%. */
    struct strings selectors; /* Devices of the baseline; none is all. */
    struct strings only;      /* Patterns of result ids; none is all. */
    struct strings pairs;     /* See matching_solve. */
    bool took_turns; /* The sides saw the same host, so nothing is allowed for its drift. */
};
