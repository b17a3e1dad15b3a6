/* What `compare`, `check` and `ab` share. */
#pragma once

#include "analysis/compare/compare.h"
#include "cli/commands.h"

extern const struct option comparison_options[];

/* Reads the options, and checks that the output can be written. */
bool comparing_prepare(struct invocation *invocation, struct compare_options *options);

/* Reads a report, or a folder of them. In a folder, an unreadable file only becomes a problem. */
bool comparing_load(struct invocation *invocation, const char *path, struct side *side,
                    struct strings *problems);

/* Writes the comparison, and sets the exit status. */
bool comparing_deliver(struct invocation *invocation, const struct comparison *comparison);
