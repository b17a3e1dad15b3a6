/* Numbers for the names of commands. The caller holds the layer's lock. */
#pragma once

#include "trace/recorder/layer.h"
#include "trace/spool_format.h"

/* Spools the name when it is new to the device. False once nothing can be spooled. */
bool name_number(uint32_t device, enum command_kind kind, const char *text, uint32_t *number);

/* The same for a kernel. It gives up the lock to ask the driver for a name that it does not have.
 */
bool name_number_of_kernel(uint32_t device, cl_kernel kernel, uint32_t *number);

void names_forget(void);
