#pragma once

#include "sweep/drivers.h"
#include "sweep/worker.h"

/* Lists platforms and devices. Where one driver kills the listing, each is loaded alone, and the
 * culprit becomes a failed platform. The caller removes the folders when it has done measuring. */
MUST_CHECK bool discover_devices(const struct launcher *launcher, struct driver_folders *folders,
                                 struct inventory *inventory, struct error *error);

/* Fails with ERROR_NO_DEVICE, and says what to install. */
MUST_CHECK bool discovery_require_device(struct arena *arena, const struct inventory *inventory,
                                         struct error *error);

/* The devices that match any selector, or all for none. One that matches nothing is an error. */
MUST_CHECK bool discovery_select(struct arena *arena, const struct inventory *inventory,
                                 const struct strings *selectors, struct found_devices *selected,
                                 struct error *error);
