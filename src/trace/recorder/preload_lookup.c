/* Reaches the C library's dlsym past the one that this library exports. */
#include <dlfcn.h>
#include <stdatomic.h>

#include "base/macros.h"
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

/* It must end in a jump, as the exported dlsym does. */
void *preload_find_symbol(void *library, const char *name)
{
    return real_dlsym()(library, name);
}

#else

void *preload_find_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

#endif
