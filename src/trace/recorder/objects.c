/* Counts the program's objects, and tells an object's last release from the others.
 *
 * C++ wrappers retain and release all the time, and only the last release does any work. A retain
 * gives the handle a spare reference, and a release that finds none is the last. Handles that share
 * a slot may swap a release, which evens out with the next. */
#include "trace/recorder/recorder.h"

#include <stdatomic.h>

#include "base/os/clock.h"

static struct slot {
    atomic_int spare_references;
    atomic_bool is_memory;
} slots[1 << 15];

static atomic_int live[HELD_OTHER];

static struct slot *slot_of(const void *handle)
{
    return &slots[handle_slot(handle, COUNT_OF(slots))];
}

void object_was_made(void *handle, enum held_kind kind)
{
    if (!handle)
        return;

    atomic_fetch_add_explicit(&live[kind], 1, memory_order_relaxed);
    if (kind == HELD_MEMORY)
        atomic_store_explicit(&slot_of(handle)->is_memory, true, memory_order_relaxed);
    if (kind == HELD_KERNEL)
        kernel_forget_arguments(handle);
}

bool object_is_memory(const void *handle)
{
    return atomic_load_explicit(&slot_of(handle)->is_memory, memory_order_relaxed);
}

uint32_t objects_count(enum held_kind *commonest)
{
    int sum = 0;
    int most = 0;
    for (enum held_kind kind = 0; kind < HELD_OTHER; kind++) {
        /* It is negative where objects were made unseen, as by an extension. */
        const int count = atomic_load_explicit(&live[kind], memory_order_relaxed);
        sum += count > 0 ? count : 0;
        if (count > most) {
            most = count;
            *commonest = kind;
        }
    }
    return (uint32_t)sum;
}

static bool take_spare_reference(const void *handle)
{
    atomic_int *spare = &slot_of(handle)->spare_references;
    int before = atomic_load_explicit(spare, memory_order_relaxed);
    while (before > 0 && !atomic_compare_exchange_weak(spare, &before, before - 1))
        continue;
    return before > 0;
}

/* The driver may give the handle to another object as soon as it has it back. An event that the
 * recorder holds would keep its queue and context alive. */
static void before_last_release(enum function function, void *handle)
{
    if (function == FUNCTION_clReleaseEvent) {
        atomic_fetch_sub_explicit(&live[HELD_EVENT], 1, memory_order_relaxed);
    } else if (function == FUNCTION_clReleaseMemObject) {
        atomic_fetch_sub_explicit(&live[HELD_MEMORY], 1, memory_order_relaxed);
    } else if (function == FUNCTION_clReleaseKernel) {
        atomic_fetch_sub_explicit(&live[HELD_KERNEL], 1, memory_order_relaxed);
        kernel_forget_name(handle);
    } else if (function == FUNCTION_clReleaseCommandQueue) {
        pending_collect(handle, COLLECT_QUICKLY);
    } else if (function == FUNCTION_clReleaseContext) {
        pending_collect_all(COLLECT_QUICKLY);
    }
}

static void record_last_release(enum function function, void *handle, int64_t begin_ns)
{
    if (function == FUNCTION_clReleaseMemObject) {
        memory_record(call_ended(function, begin_ns), CALL_RELEASE_BUFFER, handle);
    } else if (function == FUNCTION_clReleaseCommandQueue) {
        flush_record(call_ended(function, begin_ns), CALL_IMPLIED_FLUSH, handle);
        pending_collect(handle, COLLECT_QUICKLY);
    } else {
        call_record_unless_brief(function, begin_ns);
    }
}

/* The tables call a function's last parameter `last`. */
#define PASS_ON_REFERENCE(function)                         \
    {                                                       \
        if (reference_goes_untimed(FUNCTION_##function))    \
            return below.function(last);                    \
        const int64_t begin_ns = clock_now_ns();            \
        const cl_int status = below.function(last);         \
        reference_was_timed(FUNCTION_##function, begin_ns); \
        return status;                                      \
    }

#define DEFINE_RETAIN(function, parameters, ...)                                              \
    cl_int traced_##function parameters                                                       \
    {                                                                                         \
        atomic_fetch_add_explicit(&slot_of(last)->spare_references, 1, memory_order_relaxed); \
        PASS_ON_REFERENCE(function)                                                           \
    }
RETAINING_CALLS(DEFINE_RETAIN)

#define DEFINE_RELEASE(function, parameters, ...)                 \
    cl_int traced_##function parameters                           \
    {                                                             \
        if (take_spare_reference(last))                           \
            PASS_ON_REFERENCE(function)                           \
        before_last_release(FUNCTION_##function, last);           \
        const int64_t begin_ns = clock_now_ns();                  \
        const cl_int status = below.function(last);               \
        record_last_release(FUNCTION_##function, last, begin_ns); \
        return status;                                            \
    }
RELEASING_CALLS(DEFINE_RELEASE)
