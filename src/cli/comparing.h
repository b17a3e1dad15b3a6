/* The options and the output that `compare`, `check` and `ab` share. */
#pragma once

#include "cli/commands.h"
#include "cli/output.h"
#include "compare/compare.h"

extern const struct option comparison_options[];

struct comparing {
    struct compare_options options;
    struct export_options output; /* Claim its path once all inputs are known. */
};

MUST_CHECK bool comparing_read_options(struct invocation *invocation, struct comparing *comparing);

/* Writes the comparison, and sets the exit status. */
MUST_CHECK bool comparing_deliver(struct invocation *invocation, const struct comparing *comparing,
                                  struct comparison *comparison);
