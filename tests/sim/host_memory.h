/* The extensions' functions, which are not in the dispatch table. */
#ifndef SIM_HOST_MEMORY_H
#define SIM_HOST_MEMORY_H

#include "objects.h"

void *sim_clHostMemAllocINTEL(cl_context context, const cl_ulong *properties, size_t size,
                              cl_uint alignment, cl_int *status);
cl_int sim_clMemBlockingFreeINTEL(cl_context context, void *pointer);
cl_mem sim_clCreateBufferNV(cl_context context, cl_mem_flags flags, cl_bitfield nvidia_flags,
                            size_t size, void *content, cl_int *status);

#endif
