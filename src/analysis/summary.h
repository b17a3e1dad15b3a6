/* From a result's samples to its status and statistics. */
#pragma once

#include "model/report.h"

/* Counts a sample that is left out. The caller puts NaN in its place. */
void summary_exclude(struct arena *arena, struct result *result, const char *fault);

/* Fills in the statistics from the samples, of which there must be one at least. A result with too
 * many left out, or on unusable stamps, becomes untrusted and gets none. */
void summary_compute(struct arena *arena, const struct timestamps *timestamps,
                     struct result *result);

/* Takes the samples and statistics away, and says why. */
void summary_withhold(struct result *result, enum result_status status, const char *reason);

/* How many values to trim at each end of `count` sorted ones, so that the rest bound their
 * population's median with 95% confidence. False for fewer than six. */
bool summary_interval_rank(size_t count, size_t *trimmed);
