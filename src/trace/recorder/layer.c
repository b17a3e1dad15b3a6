/* The layer's start and end. */
#include "trace/recorder/layer.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "trace/recorder/names.h"
#include "trace/recorder/pending.h"
#include "trace/recorder/queues.h"
#include "trace/recorder/spool.h"

enum { LAYER_API_VERSION = 0x4240, LAYER_NAME = 0x4241 };
enum { ENTRY_COUNT = sizeof(cl_icd_dispatch) / sizeof(void *) };

cl_icd_dispatch below;
static cl_icd_dispatch own_calls;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void layer_lock(void)
{
    pthread_mutex_lock(&lock);
}

void layer_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* A signal handler may call exit while its own thread has the lock. */
static void collect_at_exit(void)
{
    struct timespec deadline = {0};
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    if (pthread_mutex_timedlock(&lock, &deadline) != 0)
        return;
    layer_unlock();
    pending_collect_all(EFFORT_LAST);
}

void layer_watch_exit(void)
{
    static atomic_flag is_watching = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&is_watching) && atexit(collect_at_exit) != 0)
        atomic_flag_clear(&is_watching);
}

/* The parent's events and spool are not the child's. */
static void start_afresh_in_child(void)
{
    pending_forget();
    queues_forget_devices();
    names_forget();
    spool_forget();
    layer_unlock();
}

/* device/describe.c asks through these, so the layer needs no loader of its own. */
cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    return below.clGetPlatformInfo(platform, param_name, param_value_size, param_value,
                                   param_value_size_ret);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    return below.clGetDeviceInfo(device, param_name, param_value_size, param_value,
                                 param_value_size_ret);
}

EXPORTED cl_int clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size);
EXPORTED layer_initializer clInitLayer;
EXPORTED cl_int clInitLayerWithProperties(cl_uint entry_count, const cl_icd_dispatch *target,
                                          cl_uint *own_entry_count, const cl_icd_dispatch **own,
                                          const cl_ulong *properties);

cl_int clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size)
{
    static const cl_uint version = 100;
    static const char title[] = "cllatency";
    const size_t needed = name == LAYER_NAME ? sizeof title : sizeof version;
    if ((name != LAYER_NAME && name != LAYER_API_VERSION) || (value && room < needed))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, name == LAYER_NAME ? (const void *)title : &version, needed);
    if (size)
        *size = needed;
    return CL_SUCCESS;
}

/* Only the first caller gets the layer, be it a loader or the preloaded library. That is why
 * nothing is ever recorded twice. */
cl_int clInitLayer(cl_uint entry_count, const cl_icd_dispatch *target, cl_uint *own_entry_count,
                   const cl_icd_dispatch **own)
{
    static atomic_flag is_taken = ATOMIC_FLAG_INIT;
    if (!target || !own_entry_count || !own)
        return CL_INVALID_VALUE;
    if (atomic_flag_test_and_set(&is_taken) ||
        pthread_atfork(layer_lock, layer_unlock, start_afresh_in_child) != 0 || !spool_start())
        return CL_INVALID_OPERATION;
    *own_entry_count = entry_count < ENTRY_COUNT ? entry_count : ENTRY_COUNT;
    memcpy(&below, target, *own_entry_count * sizeof(void *));
    own_calls = below;
#define STAND_IN(function, ...) own_calls.function = traced_##function;
    TRACED_CALLS(STAND_IN)
    *own = &own_calls;
    return CL_SUCCESS;
}

cl_int clInitLayerWithProperties(cl_uint entry_count, const cl_icd_dispatch *target,
                                 cl_uint *own_entry_count, const cl_icd_dispatch **own,
                                 const cl_ulong *properties)
{
    (void)properties;
    return clInitLayer(entry_count, target, own_entry_count, own);
}
