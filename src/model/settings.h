/* The settings that affect latency. A fixed list: reports get posted in public. */
#pragma once

#include "model/identity.h"

/* As this process sees them. */
struct properties settings_collect(struct arena *arena, const struct identity *device);
