#pragma once

#include "analysis/matching.h"
#include "sweep/sweep.h"

/* Finds the sweep's devices that stand for `matching->base`, under the same name or another, and
 * gives them the counts that `plans` has for those. The matching's `new` is filled in here. */
MUST_CHECK bool counterparts_find(struct sweep *sweep, struct matching *matching,
                                  const struct strings *pairs, const struct device_plans *plans,
                                  struct found_devices *found, struct error *error);
