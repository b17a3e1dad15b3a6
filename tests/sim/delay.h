/* The delay kernel, and the clock that it reads. */
#ifndef SIM_DELAY_H
#define SIM_DELAY_H

#include "objects.h"

struct delay_readings {
    cl_ulong start_ticks, end_ticks, spins, unused;
};

/* Returns how long the kernel takes. Call it under the driver's lock. */
int64_t delay_run(const struct kernel_call *call, cl_device_id device, int64_t start_ns,
                  struct delay_readings *readings);

#endif
