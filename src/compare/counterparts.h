#pragma once

#include "analysis/matching.h"
#include "sweep/sweep.h"

/* Finds the sweep's devices that stand for `matching->base`, under the same name or another. The
 * counts that the sweep's plan has for the one go to the other. The matching's `new` is filled in
 * here. */
MUST_CHECK bool counterparts_find(struct sweep *sweep, struct matching *matching,
                                  const struct strings *pairs, struct found_devices *found,
                                  struct error *error);

/* Gives an open sweep the devices that stand for those of `first`, if it has any, and lets their
 * runs follow these. */
MUST_CHECK bool counterparts_follow(struct sweep *sweep, const struct sweep *first,
                                    const struct strings *pairs, struct error *error);
