/* Holds one side against another. docs/comparison-method.md explains the method.
 *
 *   sides/       what is kept of the reports, and which device is which
 *   verdicts/    the noise model, and what a change means under it
 *   outcome.h    what all verdicts add up to
 *   check.h      measures the new side first
 *   ab.h         measures both, and looks.h says for how long
 *   program/     the same for the user's own program */
#pragma once

#include "compare/options.h"
#include "compare/sides/side.h"
#include "model/comparison.h"

/* Sorts the sides, on which the comparison then leans: it must not outlive them. */
MUST_CHECK bool compare_sides(struct arena *arena, struct sides *sides,
                              const struct compare_options *options, struct comparison *comparison,
                              struct error *error);

/* Whatever may be to blame, a launch that takes twice as long is no pass: it adds a problem. */
void compare_check_doubling(struct arena *arena, struct comparison *comparison,
                            const struct compared_device *device);
