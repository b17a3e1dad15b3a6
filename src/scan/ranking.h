/* Ranks the variants of one device, by the statistics of pairs. */
#pragma once

#include "compare/sides/side.h"
#include "scan/variants.h"

struct contest {
    const struct variants *variants;
    const struct run *runs; /* One for each variant, measured in turns. It may lack figures. */
    double threshold;
    size_t devices; /* That share the chance of a false difference. */
};

/* One for each of `ids`. The first of them decides, and has the sharpest tests. */
struct rankings contest_rank(struct arena *arena, const struct contest *contest,
                             const struct strings *ids);
