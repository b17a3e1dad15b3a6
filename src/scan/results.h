/* The results by which a scan ranks: those that answer its experiments, and the primary ones. */
#pragma once

#include "scan/variants.h"
#include "sweep/device_run.h"

/* Their ids, for the first variant's run, with the one that decides first. `chosen` is the user's
 * choice of that, or NULL; one that the plan does not give is an error. */
MUST_CHECK bool scan_result_ids(struct arena *arena, const struct variant *variant,
                                const struct device_run *run, const char *chosen,
                                struct strings *ids, struct error *error);
