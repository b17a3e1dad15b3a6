/* The settings of each driver that are worth trying for latency. */
#pragma once

#include "model/identity.h"
#include "scan/variants.h"

/* The environment as it is, and then one for each such setting that it does not have already. One
 * that it has is also tried unset. Their plans are left empty. */
struct variants known_settings(struct arena *arena, const struct found_device *device);
