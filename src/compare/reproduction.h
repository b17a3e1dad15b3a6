/* How somebody else can get a comparison again. */
#pragma once

#include "compare/options.h"
#include "compare/sides/pairing.h"

/* The commands that measure both sides of the worst of the pairs, and compare them. `comparison`
 * has their verdicts. */
struct steps reproduction_of(struct arena *arena, const struct pairs *pairs,
                             const struct compare_options *options,
                             const struct comparison *comparison);
