/* The hook at the top of every entry point. */
#ifndef SIM_FAULTS_H
#define SIM_FAULTS_H

#include "objects.h"

/* The OpenCL name of the entry point that this is used in. */
#define THIS_CALL (&__func__[sizeof "sim_" - 1])
#define CALL_FAILS(device) call_fails(device, THIS_CALL)

/* Acts out the faults set for a call; the device may be NULL. True: return CL_OUT_OF_RESOURCES. */
bool call_fails(cl_device_id device, const char *call);

_Noreturn void hang_in(const char *call);
_Noreturn void exit_in(const char *call);

#endif
