/* One device against itself, result by result. */
#pragma once

#include "compare/compare.h"

struct pair {
    const struct subject *base;
    const struct subject *new;
};

/* How many verdicts share each error rate. */
struct family_sizes {
    size_t primary;
    size_t secondary;
};

void pair_count_trials(const struct pair *pair, const struct compare_options *options,
                       struct family_sizes *sizes);

/* Adds the results, the host's controls and the phase that moved most. Check the arena afterwards.
 */
void pair_compare(struct arena *arena, const struct pair *pair,
                  const struct compare_options *options, const struct family_sizes *sizes,
                  struct compared_device *device);

bool pair_wants_result(const struct compare_options *options, const char *id);
