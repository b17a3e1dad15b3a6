/* What the parts of the preloaded library share. */
#pragma once

#include <stdbool.h>

/* The C library's own dlsym. */
void *preload_find_symbol(void *library, const char *name);

/* This library's function of that name, or NULL. */
void *preload_wrapper(const char *name);

/* Whether a file is an OpenCL loader. Python's wheels rename theirs libOpenCL-HASH.so.1. */
bool preload_is_loader(const char *path);
