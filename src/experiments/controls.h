/* Fixed work that involves no driver. It tells a slower machine from a slower driver. */
#pragma once

#include "model/properties.h"

/* Those of a process, before it loads a driver. Takes a few milliseconds. */
MUST_CHECK bool time_host_controls(struct arena *arena, struct properties *controls,
                                   struct error *error);

/* That between two blocks: the geometric mean of the times for some system calls, and for some
 * small allocations and prints. Takes some tens of microseconds. NaN without memory. */
double time_block_control(void);
