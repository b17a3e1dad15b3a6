/* What an ICD loader sees: one exported function, and the table that every object begins with. */
#include "entry_points.h"
#include "faults.h"

#include <string.h>

#define DISPATCH_ENTRY(call) .call = sim_##call,

const cl_icd_dispatch dispatch_table = {ENTRY_POINTS(DISPATCH_ENTRY)};

/* ISO C has no cast from a function pointer to an object pointer. */
static void *address_of(void (*function)(void))
{
    void *address;
    memcpy(&address, &function, sizeof address);
    return address;
}

static void *find_function(const char *name)
{
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return address_of((void (*)(void))sim_clIcdGetPlatformIDsKHR);
    /* ocl-icd asks for this one before it trusts the table. */
    if (strcmp(name, "clGetPlatformInfo") == 0)
        return address_of((void (*)(void))sim_clGetPlatformInfo);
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
