/* What an ICD loader sees: one exported function, and the table that every object begins with. */
#include "entry_points.h"
#include "faults.h"
#include "host_memory.h"

#include <string.h>

#define DISPATCH_ENTRY(call) .call = sim_##call,

const cl_icd_dispatch dispatch_table = {ENTRY_POINTS(DISPATCH_ENTRY)};

typedef void (*any_function)(void);

/* ISO C has no cast from a function pointer to an object pointer. */
static void *address_of(any_function function)
{
    void *address;
    memcpy(&address, &function, sizeof address);
    return address;
}

static void *find_function(const char *name)
{
    static const struct {
        const char *name;
        any_function function;
    } functions[] = {
        {"clIcdGetPlatformIDsKHR", (any_function)sim_clIcdGetPlatformIDsKHR},
        /* ocl-icd asks for this one before it trusts the table. */
        {"clGetPlatformInfo", (any_function)sim_clGetPlatformInfo},
        {"clHostMemAllocINTEL", (any_function)sim_clHostMemAllocINTEL},
        {"clMemBlockingFreeINTEL", (any_function)sim_clMemBlockingFreeINTEL},
        {"clSetKernelArgMemPointerINTEL", (any_function)sim_clSetKernelArgSVMPointer},
        {"clCreateCommandQueueWithPropertiesKHR",
         (any_function)sim_clCreateCommandQueueWithProperties},
        /* The same under a name that no extension has. */
        {"clCreateCommandQueueSIMULATED", (any_function)sim_clCreateCommandQueueWithProperties},
        {"clCreateBufferNV", (any_function)sim_clCreateBufferNV},
    };

    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
        if (strcmp(name, functions[i].name) == 0)
            return address_of(functions[i].function);
    return NULL;
}

__attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *func_name)
{
    return find_function(func_name);
}

void *sim_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    (void)platform;
    return CALL_FAILS(NULL) ? NULL : find_function(name);
}
