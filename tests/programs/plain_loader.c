/* The least that is a loader, to be linked into a program. As CUDA's does, it knows no layers, and
 * cuts OCL_ICD_FILENAMES into its entries in place. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "opener_calls.h"

enum { MOST_PLATFORMS = 8 };

static cl_platform_id found[MOST_PLATFORMS];
static cl_uint found_count;

static void add_driver(const char *file)
{
    void *library = dlopen(file, RTLD_NOW);
    const void *address = library ? dlsym(library, "clGetExtensionFunctionAddress") : NULL;
    void *(*find)(const char *) = NULL;
    memcpy((void *)&find, &address, sizeof address);

    address = find ? find("clIcdGetPlatformIDsKHR") : NULL;
    __typeof__(clGetPlatformIDs) *list = NULL;
    memcpy((void *)&list, &address, sizeof address);
    if (list && found_count < MOST_PLATFORMS && list(1, &found[found_count], NULL) == CL_SUCCESS)
        found_count++;
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
    char *rest = found_count == 0 ? getenv("OCL_ICD_FILENAMES") : NULL;
    while (rest)
        add_driver(strsep(&rest, ":"));

    for (cl_uint i = 0; i < found_count && i < num_entries; i++)
        platforms[i] = found[i];
    *num_platforms = found_count;
    return found_count > 0 ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
#define DISPATCH(type, function, parameters, arguments, object)                 \
    type function parameters                                                    \
    {                                                                           \
        return (*(const cl_icd_dispatch *const *)(object))->function arguments; \
    }
OPENER_CALLS(DISPATCH)
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
