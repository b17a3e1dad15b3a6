/* What the parts of the layer share. */
#pragma once

#include <stdbool.h>

#include "trace/recorder/entry_points.h"

/* The next layer, or the loader. */
extern cl_icd_dispatch below;

#define DECLARE_TRACED(function, ...) __typeof__(function) traced_##function;
TRACED_CALLS(DECLARE_TRACED)

/* One lock guards the spool, the names and the queues. It is never held across a call into the
 * driver, which may call the program back. */
void layer_lock(void);
void layer_unlock(void);

/* Has completed commands collected when the program exits. Call it once a driver is at work, so
 * that this comes before the driver's own exit handlers. */
void layer_watch_exit(void);
