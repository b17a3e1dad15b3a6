/* The extensions' functions, which are not in the dispatch table, and which memory is cached. */
#ifndef SIM_HOST_MEMORY_H
#define SIM_HOST_MEMORY_H

#include "objects.h"

void *sim_clHostMemAllocINTEL(cl_context context, const cl_ulong *properties, size_t size,
                              cl_uint alignment, cl_int *status);
cl_int sim_clMemBlockingFreeINTEL(cl_context context, void *pointer);
cl_mem sim_clCreateBufferNV(cl_context context, cl_mem_flags flags, cl_bitfield nvidia_flags,
                            size_t size, void *content, cl_int *status);

bool has_fine_grain_svm(const struct device_config *config);
bool has_usm(const struct device_config *config);

/* The build option with which a kernel's stores pass by the caches, where the device has that. */
#define UNCACHED_STORE_OPTION "-DINTEL_UNCACHED_STORE"

enum visibility buffer_visibility(const struct device_config *config, cl_mem_flags flags);

/* Of an SVM or USM allocation. */
enum visibility pointer_visibility(const void *pointer);

#endif
