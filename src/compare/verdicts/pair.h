/* Each device against itself, result by result. */
#pragma once

#include "compare/sides/pairing.h"

/* Gives each pair's device its results, the host's controls and the phase that moved most. Check
 * the arena afterwards. */
void pairs_compare(struct arena *arena, const struct pairs *pairs,
                   const struct compare_options *options, struct compared_devices *devices);

/* The least change that the result's clock can show. */
double clock_floor(const struct run *base, const struct run *new, const struct figure_kind *kind);

/* Describes the result, and has no figures yet. */
struct compared_result compared_result_of(const struct figure_kind *kind, enum statistic statistic);
