/* Reads a user's workload and the sources of its kernels. Only a file that the user has named comes
 * this way: the workload in a report never gets a source, so none is ever compiled from one. */
#pragma once

#include "model/workload.h"

/* Both give a checked workload, and add the files that they read to `inputs`. */
MUST_CHECK bool workload_load(struct arena *arena, const char *path, struct strings *inputs,
                              struct workload *workload, struct error *error);

/* The options that go with --kernel. */
struct kernel_options {
    const char *kernel; /* FILE or FILE:NAME. */
    const char *global;
    const char *local;
    const char *build_options;
    struct strings arguments; /* NAME=VALUE. */
};

/* One launch and one wait. */
MUST_CHECK bool workload_of_kernel(struct arena *arena, const struct kernel_options *options,
                                   struct strings *inputs, struct workload *workload,
                                   struct error *error);
