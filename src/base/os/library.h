/* Shared libraries that this process has loaded. */
#pragma once

#include "base/arena.h"

typedef void (*any_function)(void);

/* The library that holds `address`, with links resolved, or NULL. */
const char *library_path(struct arena *arena, const void *address);

/* A function of the OpenCL loader that an old loader may lack, or NULL. */
any_function library_opencl_function(const char *name);
