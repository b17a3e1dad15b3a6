/* The way in under a loader that ignores layers, such as CUDA's.
 *
 * Every OpenCL object begins with the address of its driver's dispatch table, and every loader
 * calls through that. So the recorder copies each driver's table, and writes its own functions
 * into the original. `below` then finds the copy by the object that a call is about. */
#include "trace/recorder/recorder.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/string.h"

enum { MOST_TABLES = 16, MOST_PLATFORMS = 16 };

static struct driver {
    cl_icd_dispatch *table;
    size_t size;
    cl_icd_dispatch original;
} drivers[MOST_TABLES];
static size_t driver_count;

static const cl_icd_dispatch *original_of(const void *object)
{
    for (size_t i = 0; i < driver_count; i++)
        if (drivers[i].table == table_of(object))
            return &drivers[i].original;
    return table_of(object);
}

/* Every hooked call has its object as the first argument, except the two below, which have a list
 * of objects. */
#define FIRST_OF(first, ...) first
#define FIRST_ARGUMENT(...) ((const void *)(uintptr_t)FIRST_OF(__VA_ARGS__, 0))

static cl_int wait_in_driver(cl_uint count, const cl_event *events)
{
    return original_of(events[0])->clWaitForEvents(count, events);
}

static cl_context create_context_in_driver(const cl_context_properties *properties, cl_uint count,
                                           const cl_device_id *devices, error_callback *callback,
                                           void *data, cl_int *status)
{
    const cl_icd_dispatch *original = original_of(devices[0]);
    return original->clCreateContext(properties, count, devices, callback, data, status);
}

/* NOLINTBEGIN(performance-no-int-to-ptr) */
#define DEFINE_CALL(type, function, parameters, arguments)                \
    static type driver_##function parameters                              \
    {                                                                     \
        return original_of(FIRST_ARGUMENT arguments)->function arguments; \
    }
#define DEFINE_ENQUEUE(function, parameters, arguments, ...) \
    DEFINE_CALL(cl_int, function, parameters, arguments)
#define DEFINE_MAPPING(function, parameters, arguments, ...) \
    DEFINE_CALL(void *, function, parameters, arguments)
#define DEFINE_HOST_CALL(function, parameters, arguments, type, ...) \
    DEFINE_CALL(type, function, parameters, arguments)
LAUNCH_CALLS(DEFINE_ENQUEUE)
COMMAND_CALLS(DEFINE_ENQUEUE)
MARKER_CALLS(DEFINE_ENQUEUE)
MAPPING_CALLS(DEFINE_MAPPING)
WATCHED_CALLS(DEFINE_HOST_CALL)
UNWATCHED_CALLS(DEFINE_HOST_CALL)
/* NOLINTEND(performance-no-int-to-ptr) */

static void driver_clSVMFree(cl_context context, void *memory)
{
    original_of(context)->clSVMFree(context, memory);
}

/* A table ends with the functions of its driver's version, and what follows is other data. */
static size_t table_size(cl_platform_id platform)
{
    static const struct {
        const char *before;
        size_t size;
    } versions[] = {
        {"OpenCL 1.2", offsetof(cl_icd_dispatch, clCreateSubDevices)},
        {"OpenCL 2.0", offsetof(cl_icd_dispatch, clCreateCommandQueueWithProperties)},
        {"OpenCL 2.1", offsetof(cl_icd_dispatch, clCloneKernel)},
        {"OpenCL 2.2", offsetof(cl_icd_dispatch, clSetProgramReleaseCallback)},
        {"OpenCL 3.0", offsetof(cl_icd_dispatch, clCreateBufferWithProperties)},
    };

    char version[1024] = "";
    if (table_of(platform)->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version - 1,
                                              version, NULL) != CL_SUCCESS)
        return 0;

    for (size_t i = 0; i < COUNT_OF(versions); i++)
        if (strcmp(version, versions[i].before) < 0)
            return versions[i].size;
    return offsetof(cl_icd_dispatch, clSetContextDestructorCallback) + sizeof(void *);
}

static bool make_writable(void *address, size_t size)
{
    const size_t into_page = (uintptr_t)address % (size_t)sysconf(_SC_PAGESIZE);
    return mprotect((char *)address - into_page, into_page + size, PROT_READ | PROT_WRITE) == 0;
}

static void hook_platform(cl_platform_id platform)
{
    cl_icd_dispatch *table = platform ? table_of(platform) : NULL;
    if (!table || original_of(platform) != table || driver_count == MOST_TABLES)
        return;

    const size_t size = table_size(platform);
    if (size == 0 || !make_writable(table, size))
        return;

    struct driver *driver = &drivers[driver_count++];
    *driver = (struct driver){table, size};
    memcpy(&driver->original, table, size);

    cl_icd_dispatch hooked = driver->original;
#define HOOK(function, ...) hooked.function = hooked.function ? traced_##function : NULL;
    TRACED_CALLS(HOOK)

    /* The first two have no object to go by. The loader itself calls the third as it starts. */
    hooked.clCreateContextFromType = driver->original.clCreateContextFromType;
    hooked.clGetExtensionFunctionAddress = driver->original.clGetExtensionFunctionAddress;
    hooked.clGetPlatformInfo = driver->original.clGetPlatformInfo;
    memcpy(table, &hooked, size);
}

/* A driver stays loaded, since its table now leads here. */
static void hook_driver(const char *file)
{
    void *library = *file ? dlopen(file, RTLD_NOW) : NULL;
    const void *address = library ? dlsym(library, "clGetExtensionFunctionAddress") : NULL;
    void *(*find_function)(const char *) = NULL;
    memcpy(&find_function, &address, sizeof address);

    address = find_function ? find_function("clIcdGetPlatformIDsKHR") : NULL;
    __typeof__(clGetPlatformIDs) *list_platforms = NULL;
    memcpy(&list_platforms, &address, sizeof address);

    cl_uint count = 0;
    cl_platform_id platforms[MOST_PLATFORMS] = {0};
    if (list_platforms && list_platforms(0, NULL, &count) == CL_SUCCESS && count > 0 &&
        list_platforms((cl_uint)at_most(count, MOST_PLATFORMS), platforms, NULL) == CL_SUCCESS)
        for (size_t i = 0; i < MOST_PLATFORMS; i++)
            hook_platform(platforms[i]);
}

static void hook_listed_drivers(const char *list)
{
    char file[PATH_MAX];
    while (list && string_next_item(&list, ':', file, sizeof file))
        hook_driver(file);
}

static void hook_driver_of_entry(const char *folder, const char *name)
{
    char path[PATH_MAX];
    string_format(path, sizeof path, "%s/%s", folder, name);
    FILE *entry = fopen(path, "re");
    if (!entry)
        return;

    char file[PATH_MAX];
    const bool has_line = fgets(file, sizeof file, entry) != NULL;
    IGNORE_FAILURE(fclose(entry));
    if (has_line) {
        file[strcspn(file, "\n")] = '\0';
        hook_driver(file);
    }
}

/* Unsorted, as the loader has them: whether two drivers get along can depend on their order. */
static void hook_installed_drivers(const char *folder)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return;

    for (const struct dirent *entry = readdir(entries); entry; entry = readdir(entries))
        if (string_ends_with(entry->d_name, ".icd"))
            hook_driver_of_entry(folder, entry->d_name);
    closedir(entries);
}

void hooks_install(void)
{
#define CALL_DRIVER(function, ...) below.function = driver_##function;
    TRACED_CALLS(CALL_DRIVER)
    below.clWaitForEvents = wait_in_driver;
    below.clCreateContext = create_context_in_driver;

    const char *folder = secure_getenv("OCL_ICD_VENDORS");
    hook_listed_drivers(secure_getenv(DRIVERS_VARIABLE));
    hook_listed_drivers(secure_getenv(SAVED_PREFIX DRIVERS_VARIABLE));
    hook_installed_drivers(folder ? folder : "/etc/OpenCL/vendors");
    (void)dlerror(); /* What was not found here is no error of the program's. */
}

void hooks_remove(void)
{
    for (size_t i = 0; i < driver_count; i++)
        memcpy(drivers[i].table, &drivers[i].original, drivers[i].size);
    driver_count = 0;
}
