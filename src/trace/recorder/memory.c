/* Records new buffers, and knows which of the program's host memory is pinned. */
#include "trace/recorder/recorder.h"

#include "base/os/clock.h"

void memory_record(struct traced_call call, enum call_kind kind, cl_mem memory)
{
    if (memory) {
        call.kind = (uint8_t)kind;
        call.buffer.key = (uint32_t)handle_slot(memory, UINT32_MAX);
    }
    call_record(call);
}

static cl_mem record_creation(struct traced_call call, cl_mem buffer, cl_mem_flags flags,
                              size_t bytes)
{
    object_was_made(buffer, HELD_MEMORY);
    call.buffer.bytes = bytes;
    call.buffer.flags = (uint32_t)flags;
    memory_record(call, CALL_CREATE_BUFFER, buffer);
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
    call_spool_and_unlock(call);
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
