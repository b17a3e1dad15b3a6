/* The first line of a comparison, for someone with five seconds. The text is not escaped yet. */
#pragma once

#include "model/comparison.h"

/* As in "UNCHANGED: no slowdown of 8% or more; worst suspect: sync.once, +3.1%." */
const char *comparison_headline(struct arena *arena, const struct comparison *comparison);

/* What follows the verdict in that line. */
const char *comparison_conclusion(struct arena *arena, const struct comparison *comparison);
