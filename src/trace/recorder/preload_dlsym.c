/* A program that opens the loader and looks its functions up by name would pass the preloaded
 * ones by, so dlsym hands those out instead. */
#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

#include "base/macros.h"
#include "trace/recorder/entry_points.h"
#include "trace/recorder/preload.h"

#ifdef __GLIBC__

typedef void *symbol_finder(void *library, const char *name);

/* A sanitizer's runtime gets here before it can serve any other function of the C library. */
__attribute__((noinline)) static symbol_finder *real_dlsym(void)
{
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17", "GLIBC_2.27",
                                           "GLIBC_2.4",  "GLIBC_2.2",   "GLIBC_2.0"};
    static void *_Atomic known;
    union {
        void *address;
        symbol_finder *function;
    } found = {atomic_load(&known)};

    for (size_t i = 0; !found.address && i < COUNT_OF(versions); i++) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        found.address = dlvsym(RTLD_NEXT, "dlsym", versions[i]);
        atomic_store(&known, found.address);
    }
    return found.function;
}

void *preload_find_symbol(void *library, const char *name)
{
    return real_dlsym()(library, name);
}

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
    return real_dlsym()(handle, name);
}

#else

void *preload_find_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

#endif
