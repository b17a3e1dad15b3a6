/* A program that opens the loader and looks its functions up by name would pass the preloaded
 * ones by, so dlsym hands those out instead. */
#include <dlfcn.h>

#include "trace/recorder/entry_points.h"
#include "trace/recorder/preload.h"

#ifdef __GLIBC__

__attribute__((noinline)) static void *wrapper_for(void *library, const char *name)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    if (library == RTLD_NEXT || library == RTLD_DEFAULT || name[0] != 'c' || name[1] != 'l')
        return NULL;

    void *wrapper = preload_wrapper(name);
    const void *original = wrapper ? preload_find_symbol(library, name) : NULL;
    Dl_info owner;
    if (!original || !dladdr(original, &owner) || !preload_is_loader(owner.dli_fname))
        return NULL;
    return wrapper;
}

/* dlsym goes by its caller's address, so the last call must be a jump. meson.build sees to that. */
EXPORTED void *dlsym(void *restrict handle, const char *restrict name)
{
    void *wrapper = wrapper_for(handle, name);
    if (wrapper)
        return wrapper;
    return preload_find_symbol(handle, name);
}

#endif
