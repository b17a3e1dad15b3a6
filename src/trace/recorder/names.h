/* Numbers for the names of commands. The caller holds the layer's lock. */
#pragma once

#include "trace/recorder/layer.h"
#include "trace/spool_format.h"

/* Needs no lock. A name that does not fit keeps its beginning, and gets a hash of the whole. */
void name_of_kernel(cl_kernel kernel, char name[SPOOL_NAME_BYTES]);

/* Spools the name when it is new to the device. False once nothing can be spooled. */
bool name_number(uint32_t device, enum command_kind kind, const char *text, uint32_t *number);

void names_forget(void);
