/* What `compare`, `check` and `ab` share. */
#pragma once

#include "analysis/compare/compare.h"
#include "cli/commands.h"

extern const struct option comparison_options[];

/* Reads the options, and checks that the output can be written. */
bool comparing_prepare(struct invocation *invocation, struct compare_options *options);

/* Reads a report, or a folder of them. In a folder, an unreadable file only becomes a problem,
 * and the file `except`, which may be NULL, is passed over. */
bool comparing_load(struct invocation *invocation, const char *path, const char *except,
                    struct side *side, struct strings *problems);

/* Writes the comparison, and sets the exit status. */
bool comparing_deliver(struct invocation *invocation, const struct comparison *comparison);
