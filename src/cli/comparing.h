/* What `compare`, `check` and `ab` share. */
#pragma once

#include "cli/commands.h"
#include "compare/compare.h"

extern const struct option comparison_options[];

MUST_CHECK bool comparing_prepare(struct invocation *invocation, struct compare_options *options);

/* Reads a report, or a folder of them without the file `except`, which may be NULL. */
MUST_CHECK bool comparing_load(struct invocation *invocation, const char *path, const char *except,
                               struct side *side, struct compare_options *options);

/* Call it once the sides are loaded. */
MUST_CHECK bool comparing_claim_output(struct invocation *invocation);

/* Writes the comparison, and sets the exit status. */
MUST_CHECK bool comparing_deliver(struct invocation *invocation,
                                  const struct comparison *comparison);
