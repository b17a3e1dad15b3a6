/* Each device against itself, result by result. */
#pragma once

#include "compare/sides/pairing.h"

/* Gives each pair's device its results, the host's controls and the phase that moved most. Check
 * the arena afterwards. */
void pairs_compare(struct arena *arena, const struct pairs *pairs,
                   const struct compare_options *options, struct compared_devices *devices);
