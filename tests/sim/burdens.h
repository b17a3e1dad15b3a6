/* What makes a command start later: its arguments, live objects, neighbours and age. */
#ifndef SIM_BURDENS_H
#define SIM_BURDENS_H

#include "objects.h"

/* Lets other processes see that this one uses the device. */
void burdens_join_device(cl_device_id device);

/* These need the driver's lock. */
int64_t burdens_ns(cl_event command);
void burdens_add_kernel(cl_event command);

#endif
