/* Counts the program's objects, and tells an object's last release from the others.
 *
 * It needs no lock, since handles simply share slots. Two in one slot may swap a release, which
 * evens out with the next, or spoil a kernel's count of buffers. */
#include "trace/recorder/recorder.h"

static struct slot {
    atomic_int spare_references;
    atomic_bool is_memory;
    _Atomic uint64_t buffer_arguments; /* Of a kernel: a bit for each that was set to memory. */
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
        atomic_store_explicit(&slot_of(handle)->buffer_arguments, 0, memory_order_relaxed);
}

void object_is_gone(enum held_kind kind)
{
    atomic_fetch_sub_explicit(&live[kind], 1, memory_order_relaxed);
}

void kernel_note_buffer(cl_kernel kernel, cl_uint index)
{
    _Atomic uint64_t *bits = &slot_of(kernel)->buffer_arguments;
    atomic_store_explicit(bits, *bits | UINT64_C(1) << index % 64, memory_order_relaxed);
}

bool kernel_has_buffer(cl_kernel kernel, cl_uint index)
{
    return slot_of(kernel)->buffer_arguments >> index % 64 & 1;
}

bool object_is_memory(const void *handle)
{
    return atomic_load_explicit(&slot_of(handle)->is_memory, memory_order_relaxed);
}

uint32_t objects_count(enum held_kind *commonest)
{
    const int events = live[HELD_EVENT];
    const int memories = live[HELD_MEMORY];
    const int kernels = live[HELD_KERNEL];
    const int sum = events + memories + kernels;

    *commonest = events >= memories && events >= kernels ? HELD_EVENT
                 : memories >= kernels                   ? HELD_MEMORY
                                                         : HELD_KERNEL;

    /* It is negative where many objects were made unseen, as by an extension. */
    return sum > 0 ? (uint32_t)sum : 0;
}

void object_add_spare(const void *handle)
{
    atomic_fetch_add_explicit(&slot_of(handle)->spare_references, 1, memory_order_relaxed);
}

bool object_take_spare(const void *handle)
{
    atomic_int *spare = &slot_of(handle)->spare_references;
    int before = atomic_load_explicit(spare, memory_order_relaxed);
    while (before > 0 && !atomic_compare_exchange_weak(spare, &before, before - 1))
        continue;
    return before > 0;
}
