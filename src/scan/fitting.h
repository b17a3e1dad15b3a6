/* Fits a scan to its budget, or refuses it before anything is measured. */
#pragma once

#include "scan/variants.h"
#include "sweep/turns.h"

/* Gives each variant's plan its share. `budget_ns` is for all variants, on each device. */
void fitting_share_budget(const struct variants *variants, double budget_ns);

/* Refuses what cannot fit on any device. */
MUST_CHECK bool fitting_check_plans(struct arena *arena, const struct variants *variants,
                                    double budget_ns, struct error *error);

/* Once the sweeps are probed. Counts may shrink, but every variant must take part in every round,
 * and have every result. */
MUST_CHECK bool fitting_check_devices(const struct turns *turns, const struct variants *variants,
                                      struct error *error);

/* Gives all variants of a device the counts of the slowest, since a batch or a chain of another
 * length gives another figure. */
void fitting_equalize(const struct turns *turns);
