/* Fixed work that involves no driver. It tells a slower machine from a slower driver. */
#pragma once

#include "model/properties.h"

/* Adds wake_ns and allocator_ns. Takes a few milliseconds. */
MUST_CHECK bool time_host_controls(struct arena *arena, struct properties *controls,
                                   struct error *error);
