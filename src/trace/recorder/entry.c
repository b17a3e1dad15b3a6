/* How the recorder gets into a program. Nothing is preloaded: the program's own loader opens this
 * library when OpenCL is first used, however the program came by that loader.
 *
 * It is named both as a layer, in OPENCL_LAYERS, and as a driver, in OCL_ICD_FILENAMES. A loader
 * that knows layers starts it as one. One that does not, such as CUDA's, asks it for platforms: it
 * has none, and takes the occasion to hook the real drivers. Khronos's loader does both, drivers
 * first, and then the layer takes over from the hooks. So nothing is ever recorded twice. */
#include "trace/recorder/recorder.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/string.h"

enum { LAYER_API_VERSION = 0x4240, LAYER_NAME = 0x4241 };
enum { ENTRY_COUNT = sizeof(cl_icd_dispatch) / sizeof(void *) };

EXPORTED cl_int clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size);
EXPORTED cl_int clInitLayer(cl_uint entry_count, const cl_icd_dispatch *target,
                            cl_uint *own_entry_count, const cl_icd_dispatch **own);
EXPORTED cl_int clInitLayerWithProperties(cl_uint entry_count, const cl_icd_dispatch *target,
                                          cl_uint *own_entry_count, const cl_icd_dispatch **own,
                                          const cl_ulong *properties);

static _Atomic enum { ROUTE_NONE, ROUTE_HOOKS, ROUTE_LAYER } route;
static bool is_recording;

/* The parent's events and spool are not the child's. */
static void reset_in_child(void)
{
    pending_forget();
    queues_forget_devices();
    names_forget();
    events_forget();
    stacks_forget();
    spool_forget();
    layer_unlock();
}

static void start_recording(void)
{
    is_recording = pthread_atfork(layer_lock, layer_unlock, reset_in_child) == 0 && spool_start();
    bursts_start();
}

static bool may_record(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    return pthread_once(&once, start_recording) == 0 && is_recording;
}

/* A loader cuts its variable at the first colon, in place. So a child process inherits only the
 * first entry, which is now this library: it must also get the one that was first without it. */
static void restore_first_entry(const char *variable, const char *users_variable)
{
    const char *entry = secure_getenv(variable);
    const char *users = secure_getenv(users_variable);
    if (!users || !entry || strchr(entry, ':') || !string_ends_with(entry, RECORDER_FILE))
        return;

    char first[PATH_MAX];
    char both[2 * PATH_MAX];
    string_format(first, sizeof first, "%.*s", (int)strcspn(users, ":"), users);
    string_format(both, sizeof both, "%s:%s", entry, first);
    IGNORE_FAILURE(setenv(variable, both, 1)); /* There is nobody to tell. */
    IGNORE_FAILURE(setenv(users_variable, first, 1));
}

/* A loader first asks each driver for clIcdGetPlatformIDsKHR, and skips one that gives NULL. */
EXPORTED void *clGetExtensionFunctionAddress(const char *func_name)
{
    /* The hooks ask every driver on the list, and so this one too. */
    static _Thread_local bool is_hooking;
    if (is_hooking || !string_equal(func_name, "clIcdGetPlatformIDsKHR"))
        return NULL;

    if (route == ROUTE_NONE && may_record()) {
        route = ROUTE_HOOKS;
        is_hooking = true;
        hooks_install();
        is_hooking = false;
    }
    restore_first_entry(DRIVERS_VARIABLE, SAVED_PREFIX DRIVERS_VARIABLE);
    return NULL;
}

cl_int clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size)
{
    if (name == LAYER_NAME)
        return layer_answer("cllatency", sizeof "cllatency", room, value, size);
    if (name == LAYER_API_VERSION)
        return layer_answer(&(cl_uint){100}, sizeof(cl_uint), room, value, size);
    return CL_INVALID_VALUE;
}

static bool has_queues(void)
{
    layer_lock();
    const bool has_any = queues_newest() != NULL;
    layer_unlock();
    return has_any;
}

/* A second loader in the process shares the first one's `below`. A loader that was closed and
 * opened again replaces it, and the events from before are given up. */
static void join_loader(const cl_icd_dispatch *target, size_t size)
{
    if (route == ROUTE_LAYER && below.clFinish != target->clFinish && layer_keep_loader_open())
        return;

    hooks_remove();
    layer_lock();
    pending_forget();
    layer_set_below(target, size);
    layer_unlock();
    route = ROUTE_LAYER;
}

cl_int clInitLayer(cl_uint entry_count, const cl_icd_dispatch *target, cl_uint *own_entry_count,
                   const cl_icd_dispatch **own)
{
#define TRACED_ENTRY(function, ...) .function = traced_##function,
    /* A loader fills the gaps from `target`. */
    static const cl_icd_dispatch own_calls = {TRACED_CALLS(TRACED_ENTRY)};

    restore_first_entry(LAYERS_VARIABLE, SAVED_PREFIX LAYERS_VARIABLE);
    if (!target || !own_entry_count || !own)
        return CL_INVALID_VALUE;

    /* Hooks that another loader is using stay, and see this loader's calls too. */
    if (!may_record() || (route == ROUTE_HOOKS && has_queues()))
        return CL_INVALID_OPERATION;

    *own_entry_count = (cl_uint)at_most(entry_count, ENTRY_COUNT);
    *own = &own_calls;
    join_loader(target, *own_entry_count * sizeof(void *));
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint entry_count, const cl_icd_dispatch *target,
                                 cl_uint *own_entry_count, const cl_icd_dispatch **own,
                                 const cl_ulong *properties)
{
    (void)properties;
    return clInitLayer(entry_count, target, own_entry_count, own);
}
