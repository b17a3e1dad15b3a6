/* Sweeps that are measured together, so that all meet the same host. In each round, a run of the
 * first gets a process together with the runs that follow it. */
#pragma once

#include "sweep/sweep.h"

enum { MOST_SIDES = 64 };

struct turns {
    struct sweep *sweeps[MOST_SIDES];
    size_t count;
    uint64_t seed;
};

/* Fills `order` with the numbers below `count`. Rounds come in twos: a shuffled order, and then its
 * reverse. A drift of the host, or a rhythm in it, then favours nobody. */
void turns_order(uint64_t seed, size_t round, size_t *order, size_t count);

/* For the `pairing` of the reports that took turns by this seed. */
const char *turns_pairing(struct arena *arena, uint64_t seed);

/* The turns bring their sweeps. This marks the reports as belonging together. */
MUST_CHECK bool turns_measure_plan(struct turns *turns, struct error *error);

/* Whether a run of the first sweep may have another round: more cannot make good a failure, and
 * the reports must stay within their limits. */
bool turns_may_add_round(const struct turns *turns, const struct device_run *run);

/* One more than the plan asks for, of only these experiments, and without those that have failed.
 */
MUST_CHECK bool turns_add_round(const struct turns *turns, const struct device_run *run,
                                const struct strings *experiments, struct error *error);
