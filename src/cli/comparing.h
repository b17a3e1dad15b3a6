/* The options and the output that the commands which compare share. */
#pragma once

#include "cli/commands.h"
#include "cli/output.h"
#include "session/comparing.h"

extern const struct option comparison_options[];

struct comparing {
    struct compare_options options;
    struct strings inputs;        /* The reports and folders that the user named. */
    struct export_options output; /* Claim its path once all inputs are known. */
};

MUST_CHECK bool comparing_read_options(struct invocation *invocation, struct comparing *comparing);

/* Leaves it as it is unless the option is there. */
MUST_CHECK bool comparing_read_threshold(const struct invocation *invocation, double *threshold);

/* For each device, of a command that measures on until its verdict is settled. */
double comparing_budget_ns(const struct invocation *invocation, const struct plan *plan);

/* Writes the comparison, and sets the exit status. */
MUST_CHECK bool comparing_deliver(struct invocation *invocation, const struct comparing *comparing,
                                  struct comparison *comparison);
