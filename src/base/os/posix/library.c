#include "base/os/library.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/utf8.h"

const char *library_path(struct arena *arena, const void *address)
{
    Dl_info library;
    char path[PATH_MAX];
    if (!dladdr(address, &library) || !library.dli_fname || !realpath(library.dli_fname, path))
        return NULL;
    return utf8_clean(arena, path);
}

any_function library_opencl_function(const char *name)
{
    const void *address = dlsym(RTLD_DEFAULT, name);
    any_function function = NULL;
    memcpy(&function, &address, sizeof function);
    return function;
}
