/* For loaders that ignore layers, such as CUDA's: this library takes the program's calls first,
 * and hosts the layer itself. Where the loader has started the layer, it passes them straight on.
 * It is loaded into every child process, so it does nothing until OpenCL is used. */
#include "trace/recorder/preload.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "trace/recorder/entry_points.h"
#include "trace/spool_format.h"

static cl_icd_dispatch loader_calls;
static const cl_icd_dispatch *route = &loader_calls;

bool preload_is_loader(const char *path)
{
    const char *slash = strrchr(path, '/');
    return strncmp(slash ? slash + 1 : path, "libOpenCL", strlen("libOpenCL")) == 0;
}

struct library_search {
    size_t to_skip;
    char path[PATH_MAX];
};

static int copy_path(struct dl_phdr_info *library, size_t size, void *data)
{
    (void)size;
    struct library_search *search = data;
    return search->to_skip-- == 0 &&
           snprintf(search->path, sizeof search->path, "%s", library->dlpi_name) >= 0;
}

/* Stays open, so that the functions taken from it stay valid. */
static void *open_library_with_opencl(bool must_be_loader)
{
    struct library_search search;
    for (size_t index = 0; search.to_skip = index, dl_iterate_phdr(copy_path, &search); index++) {
        if (must_be_loader && !preload_is_loader(search.path))
            continue;

        void *library = dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD);
        const void *function = library ? preload_find_symbol(library, "clFinish") : NULL;
        if (function && function != preload_wrapper("clFinish"))
            return library;
        if (library)
            dlclose(library);
    }
    return NULL;
}

/* A loader that came with a module, as PyOpenCL's does, is outside the global scope. */
static void find_loader_calls(void)
{
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {
#define ENTRY(function, ...) {#function, offsetof(cl_icd_dispatch, function)},
        TRACED_CALLS(ENTRY)};

    void *library = RTLD_NEXT; /* NOLINT(performance-no-int-to-ptr) */
    if (!preload_find_symbol(library, "clFinish")) {
        library = open_library_with_opencl(true);
        if (!library)
            library = open_library_with_opencl(false);
    }

    for (size_t i = 0; library && i < COUNT_OF(entries); i++) {
        const void *function = preload_find_symbol(library, entries[i].name);
        memcpy((char *)&loader_calls + entries[i].offset, &function, sizeof function);
    }
}

static void *open_layer(void)
{
    Dl_info self;
    char own_path[PATH_MAX];
    char path[PATH_MAX + sizeof SPOOL_LAYER_FILE];
    if (!dladdr(&loader_calls, &self) || !realpath(self.dli_fname, own_path))
        return NULL;

    const int folder_length = (int)(strrchr(own_path, '/') - own_path);
    if (snprintf(path, sizeof path, "%.*s/" SPOOL_LAYER_FILE, folder_length, own_path) <= 0)
        return NULL;
    return dlopen(path, RTLD_NOW);
}

/* A program calls clGetPlatformIDs first, so by now a loader that knows layers has started its own.
 */
static void choose_route(void)
{
    find_loader_calls();

    void *layer = loader_calls.clFinish ? open_layer() : NULL;
    const void *address = layer ? preload_find_symbol(layer, "clInitLayer") : NULL;
    layer_initializer *initialize = NULL;
    memcpy(&initialize, &address, sizeof initialize);

    const cl_icd_dispatch *layer_calls = NULL;
    cl_uint count = sizeof loader_calls / sizeof(void *);
    if (initialize && initialize(count, &loader_calls, &count, &layer_calls) == CL_SUCCESS)
        route = layer_calls;

    (void)dlerror(); /* What was not found here is no error of the program's. */
}

static void find_route(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_route);
}

static void *refuse(cl_int *status)
{
    if (status)
        *status = CL_INVALID_OPERATION;
    return NULL;
}

#define DEFINE(type, refusal, function, parameters, arguments)                \
    EXPORTED __typeof__(function) preloaded_##function __asm__(#function);    \
    type preloaded_##function parameters                                      \
    {                                                                         \
        find_route();                                                         \
        return loader_calls.function ? route->function arguments : (refusal); \
    }
#define DEFINE_PLAIN(function, parameters, arguments, ...) \
    DEFINE(cl_int, CL_INVALID_OPERATION, function, parameters, arguments)
#define DEFINE_MAPPING(function, parameters, arguments, ...) \
    DEFINE(void *, refuse(status), function, parameters, arguments)
#define DEFINE_HOST_CALL(function, parameters, arguments, type, refusal, activity) \
    DEFINE(type, refusal, function, parameters, arguments)
#define DEFINE_VOID(function, parameters, arguments, ...)                  \
    EXPORTED __typeof__(function) preloaded_##function __asm__(#function); \
    void preloaded_##function parameters                                   \
    {                                                                      \
        find_route();                                                      \
        if (loader_calls.function)                                         \
            route->function arguments;                                     \
    }

LAUNCH_CALLS(DEFINE_PLAIN)
COMMAND_CALLS(DEFINE_PLAIN)
MARKER_CALLS(DEFINE_PLAIN)
MAPPING_CALLS(DEFINE_MAPPING)
WATCHED_CALLS(DEFINE_HOST_CALL)
TIMED_CALLS(DEFINE_HOST_CALL)
VOID_CALLS(DEFINE_VOID)

void *preload_wrapper(const char *name)
{
    static const struct {
        const char *name;
        void (*function)(void);
    } wrappers[] = {
#define WRAPPER(function, ...) {#function, (void (*)(void))preloaded_##function},
        TRACED_CALLS(WRAPPER)};

    void *address = NULL;
    for (size_t i = 0; i < COUNT_OF(wrappers); i++)
        if (strcmp(wrappers[i].name, name) == 0)
            memcpy(&address, &wrappers[i].function, sizeof address);
    return address;
}
