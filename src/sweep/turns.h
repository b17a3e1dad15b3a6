/* Two sweeps that are measured together, so that both meet the same host. A run of the first that
 * has a partner gets its processes in pairs with it. */
#pragma once

#include "sweep/sweep.h"

struct turns {
    struct sweep *sweeps[2];
    uint64_t seed;
};

/* Fills `order` with the numbers below `count`. Rounds come in twos: a shuffled order, and then its
 * reverse. A drift of the host, or a rhythm in it, then favours nobody. */
void turns_order(uint64_t seed, size_t round, size_t *order, size_t count);

/* For the `pairing` of the reports that took turns by this seed. */
const char *turns_pairing(struct arena *arena, uint64_t seed);

/* Marks the two reports as belonging together. */
struct turns turns_begin(struct sweep *first, struct sweep *second);

MUST_CHECK bool turns_measure_plan(const struct turns *turns, struct error *error);

/* One more pair than the plan asks for, of only these experiments. */
MUST_CHECK bool turns_add_pair(const struct turns *turns, struct device_run *run,
                               const struct strings *experiments, struct error *error);
