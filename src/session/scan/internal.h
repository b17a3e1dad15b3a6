/* What the files of this folder offer each other. */
#pragma once

#include "session/internal.h"
#include "session/scan/scan.h"

/* fitting.c: fits a scan to its budget, or refuses it before anything is measured. */

/* Gives each variant's plan its share. `budget_ns` is for all variants, on each device. */
void fitting_share_budget(const struct scan_variants *variants, double budget_ns);

/* Refuses what cannot fit on any device. */
MUST_CHECK bool fitting_check_plans(struct arena *arena, const struct scan_variants *variants,
                                    double budget_ns, struct error *error);

/* Once the sweeps are probed. Counts may shrink, but every variant must take part in every round,
 * and have every result. */
MUST_CHECK bool fitting_check_devices(const struct turns *turns,
                                      const struct scan_variants *variants, struct error *error);

/* Gives all variants of a device the counts of the slowest, since a batch or a chain of another
 * length gives another figure. */
void fitting_equalize(const struct turns *turns);

/* results.c: a scan ranks by the results that answer its experiments, and the primary ones. */

/* Their ids, for the first variant's run, with the one that decides first. `chosen` is the user's
 * choice of that, or NULL; one that the plan does not give is an error. */
MUST_CHECK bool scan_result_ids(struct arena *arena, const struct scan_variant *variant,
                                const struct device_run *run, const char *chosen,
                                struct strings *ids, struct error *error);

/* known_settings.c: the settings of each driver that are worth trying for latency. */

/* The environment as it is, and then one for each such setting that it does not have already. One
 * that it has is also tried unset. Their plans are left empty. */
struct scan_variants known_settings(struct arena *arena, const struct found_device *device);
