#include "base/os/library.h"

#include "base/os/win32/system.h"
#include "base/utf8.h"

const char *library_path(struct arena *arena, const void *address)
{
    const DWORD flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE module = NULL;
    const char *path =
        address && GetModuleHandleExW(flags, address, &module) ? module_path(arena, module) : NULL;
    return path ? utf8_clean(arena, path) : NULL;
}

any_function library_opencl_function(const char *name)
{
    return module_function(GetModuleHandleW(L"OpenCL.dll"), name);
}
