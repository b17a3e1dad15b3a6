/* A launch split into its phases, as `launch` and `cold` both give it. */
#pragma once

#include "experiments/declare.h"

struct phased_launch {
    const char *variant;  /* The table of its rows. */
    const char *whole_id; /* The round trip, which the phases are parts of. */
    const char *prefix;   /* Of the phases' ids. */
    size_t period;        /* Only the first of every `period` rows counts. */
    bool is_info;
};

void declare_phases(const struct declaring *out, struct phased_launch launch);
