/* Knows the program's memory objects, and which of its host memory is pinned. */
#include "trace/recorder/recorder.h"

#include <stdatomic.h>

#include "base/os/clock.h"

/* The program's references to the objects whose handles share a slot. Two objects in one slot only
 * hide the last release of the first. */
static atomic_int references[1 << 16];

static atomic_int *references_of(const void *handle)
{
    return &references[handle_slot(handle, COUNT_OF(references))];
}

void memory_retain(cl_mem memory)
{
    if (memory)
        atomic_fetch_add_explicit(references_of(memory), 1, memory_order_relaxed);
}

bool memory_is_live(const void *handle)
{
    return atomic_load_explicit(references_of(handle), memory_order_relaxed) > 0;
}

/* Whether that was the last reference. So it is for an object that an extension made unseen. */
static bool memory_release(cl_mem memory)
{
    const int before = atomic_fetch_sub_explicit(references_of(memory), 1, memory_order_relaxed);
    if (before <= 0)
        atomic_fetch_add_explicit(references_of(memory), 1, memory_order_relaxed);
    return before <= 1;
}

static void record_buffer(struct traced_call call, enum call_kind kind, cl_mem buffer)
{
    call.kind = buffer ? (uint8_t)kind : CALL_OTHER;
    call.buffer.key = (uint32_t)handle_slot(buffer, UINT32_MAX);
    call_record(call);
}

static cl_mem record_creation(struct traced_call call, cl_mem buffer, cl_mem_flags flags,
                              size_t bytes)
{
    memory_retain(buffer);
    call.buffer.bytes = bytes;
    call.buffer.flags = (uint32_t)flags;
    record_buffer(call, CALL_CREATE_BUFFER, buffer);
    return buffer;
}

cl_mem traced_clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                             cl_int *status)
{
    const int64_t begin_ns = clock_now_ns();
    cl_mem buffer = below.clCreateBuffer(context, flags, bytes, host, status);
    return record_creation(call_ended(FUNCTION_clCreateBuffer, begin_ns), buffer, flags, bytes);
}

cl_mem traced_clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                           cl_mem_flags flags, size_t bytes, void *host,
                                           cl_int *status)
{
    const int64_t begin_ns = clock_now_ns();
    cl_mem buffer =
        below.clCreateBufferWithProperties(context, properties, flags, bytes, host, status);
    return record_creation(call_ended(FUNCTION_clCreateBufferWithProperties, begin_ns), buffer,
                           flags, bytes);
}

cl_int traced_clRetainMemObject(cl_mem memory)
{
    memory_retain(memory);
    const int64_t begin_ns = clock_now_ns();
    const cl_int status = below.clRetainMemObject(memory);
    call_record_plain(FUNCTION_clRetainMemObject, begin_ns);
    return status;
}

cl_int traced_clReleaseMemObject(cl_mem memory)
{
    const enum call_kind kind = memory_release(memory) ? CALL_RELEASE_BUFFER : CALL_OTHER;
    const int64_t begin_ns = clock_now_ns();
    const cl_int status = below.clReleaseMemObject(memory);
    record_buffer(call_ended(FUNCTION_clReleaseMemObject, begin_ns), kind, memory);
    return status;
}

/* Past so many ranges, a new one takes the place of another. */
static struct range {
    uintptr_t begin;
    size_t bytes;
} pinned[64];

static size_t pinned_count;

void pinned_add(const void *begin, size_t bytes)
{
    const size_t slot =
        pinned_count < COUNT_OF(pinned) ? pinned_count++ : handle_slot(begin, COUNT_OF(pinned));
    pinned[slot] = (struct range){(uintptr_t)begin, bytes};
}

void pinned_remove(const void *begin)
{
    for (size_t i = 0; i < pinned_count; i++) {
        if (pinned[i].begin == (uintptr_t)begin) {
            pinned[i] = pinned[--pinned_count];
            return;
        }
    }
}

bool pinned_holds(const void *address)
{
    for (size_t i = 0; address && i < pinned_count; i++)
        if ((uintptr_t)address - pinned[i].begin < pinned[i].bytes)
            return true;
    return false;
}

bool memory_is_pinned(cl_mem buffer)
{
    cl_mem_flags flags = 0;
    return below.clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL) ==
               CL_SUCCESS &&
           (flags & CL_MEM_ALLOC_HOST_PTR);
}

void *traced_clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t bytes, cl_uint alignment)
{
    const int64_t begin_ns = clock_now_ns();
    void *memory = below.clSVMAlloc(context, flags, bytes, alignment);
    const struct traced_call call = call_ended(FUNCTION_clSVMAlloc, begin_ns);

    layer_lock();
    if (memory)
        pinned_add(memory, bytes);
    call_spool(call);
    layer_unlock();
    return memory;
}

void traced_clSVMFree(cl_context context, void *memory)
{
    layer_lock();
    pinned_remove(memory);
    layer_unlock();

    const int64_t begin_ns = clock_now_ns();
    below.clSVMFree(context, memory);
    call_record_plain(FUNCTION_clSVMFree, begin_ns);
}
