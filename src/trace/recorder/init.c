/* What a loader calls to start the layer. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "trace/recorder/bursts.h"
#include "trace/recorder/events.h"
#include "trace/recorder/names.h"
#include "trace/recorder/pending.h"
#include "trace/recorder/spool.h"
#include "trace/recorder/stacks.h"

enum { LAYER_API_VERSION = 0x4240, LAYER_NAME = 0x4241 };
enum { ENTRY_COUNT = sizeof(cl_icd_dispatch) / sizeof(void *) };

EXPORTED cl_int clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size);
EXPORTED layer_initializer clInitLayer;
EXPORTED cl_int clInitLayerWithProperties(cl_uint entry_count, const cl_icd_dispatch *target,
                                          cl_uint *own_entry_count, const cl_icd_dispatch **own,
                                          const cl_ulong *properties);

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

cl_int clGetLayerInfo(cl_uint name, size_t room, void *value, size_t *size)
{
    if (name == LAYER_NAME)
        return layer_answer("cllatency", sizeof "cllatency", room, value, size);
    if (name == LAYER_API_VERSION)
        return layer_answer(&(cl_uint){100}, sizeof(cl_uint), room, value, size);
    return CL_INVALID_VALUE;
}

/* Only the first caller gets the layer, be it a loader or the preloaded library. That is why
 * nothing is ever recorded twice. */
cl_int clInitLayer(cl_uint entry_count, const cl_icd_dispatch *target, cl_uint *own_entry_count,
                   const cl_icd_dispatch **own)
{
    static atomic_flag is_taken = ATOMIC_FLAG_INIT;
    static cl_icd_dispatch own_calls;

    if (!target || !own_entry_count || !own)
        return CL_INVALID_VALUE;
    if (atomic_flag_test_and_set(&is_taken) ||
        pthread_atfork(layer_lock, layer_unlock, reset_in_child) != 0 || !spool_start())
        return CL_INVALID_OPERATION;

    bursts_start();
    *own_entry_count = entry_count < ENTRY_COUNT ? entry_count : ENTRY_COUNT;
    memcpy(&below, target, *own_entry_count * sizeof(void *));

    own_calls = below;
#define WRAP(function, ...) own_calls.function = traced_##function;
    TRACED_CALLS(WRAP)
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
