/* Notes who makes a call: the thread, and now and then its stack. A stack is spooled as offsets
 * into files, and its names are looked up after the program has ended. */
#include "trace/recorder/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

#include "base/os/clock.h"
#include "base/string.h"
#include "base/text.h"

enum { MOST_FRAMES = 32, SLOTS = 2 * SPOOL_MOST_STACKS, LONGEST_TEXT = SPOOL_BUFFER_BYTES / 4 };

struct stack {
    uintptr_t addresses[MOST_FRAMES];
    size_t count;
    uint64_t hash;
};

static struct slot {
    uint64_t hash;
    uint16_t number;
} slots[SLOTS];

static uint16_t stack_count;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    struct stack *stack = data;

    /* A return address may belong to the next line, and the byte before it to the call. */
    const uintptr_t address = _Unwind_GetIP(context) - 1;
    stack->addresses[stack->count++] = address;
    stack->hash = (stack->hash ^ address) * UINT64_C(0x9e3779b97f4a7c15);
    return stack->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct frame_search {
    uintptr_t address;
    const char *program;
    struct text *lines;
};

static bool holds(const struct dl_phdr_info *file, uintptr_t address)
{
    for (size_t i = 0; i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - file->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return true;
    }
    return false;
}

/* This uses dl_iterate_phdr, because dladdr would wait for the constructors of a library that
 * another thread is opening. */
static int write_frame(struct dl_phdr_info *file, size_t size, void *data)
{
    (void)size;
    const struct frame_search *search = data;
    if (!holds(file, search->address))
        return 0;

    text_format(search->lines, "%" PRIxPTR " %s\n", search->address - file->dlpi_addr,
                string_or(file->dlpi_name, search->program));
    return 1;
}

static struct slot *find_slot(uint64_t hash)
{
    size_t slot = (hash >> 32) % SLOTS;
    while (slots[slot].number && slots[slot].hash != hash)
        slot = (slot + 1) % SLOTS;
    return &slots[slot];
}

static uint16_t spool_stack(uint64_t hash, const char *program, const struct text *lines)
{
    layer_lock();
    if (stack_count == 0)
        (void)spool_add(SPOOL_PROGRAM, program, strlen(program)); /* A failure is in the head. */

    /* Another thread may have added it meanwhile. */
    struct slot *slot = find_slot(hash);
    if (!slot->number && stack_count < SPOOL_MOST_STACKS &&
        spool_add(SPOOL_STACK, text_string(lines), at_most(lines->length, LONGEST_TEXT)))
        *slot = (struct slot){hash, ++stack_count};

    const uint16_t number = slot->number;
    layer_unlock();
    return number;
}

/* The path is on the heap: a driver's callback may run on a small stack. */
static uint16_t add_stack(const struct stack *stack)
{
    char *program = calloc(PATH_MAX + 1, 1);
    struct text lines = {0};
    uint16_t number = 0;

    if (program && readlink("/proc/self/exe", program, PATH_MAX) > 0) {
        for (size_t i = 0; i < stack->count; i++)
            dl_iterate_phdr(write_frame,
                            &(struct frame_search){stack->addresses[i], program, &lines});
        number = spool_stack(stack->hash, program, &lines);
    }

    text_release(&lines);
    free(program);
    return number;
}

/* Spools the calling thread's stack if it is new. Gives its number, from 1, or 0. */
static uint16_t stack_take(void)
{
    const int programs_errno = errno;
    struct stack stack = {0};
    _Unwind_Backtrace(add_frame, &stack);

    layer_lock();
    uint16_t number = find_slot(stack.hash)->number;
    const bool has_room = stack_count < SPOOL_MOST_STACKS;
    layer_unlock();

    if (!number && has_room)
        number = add_stack(&stack);
    errno = programs_errno;
    return number;
}

void stacks_forget(void)
{
    memset(slots, 0, sizeof slots);
    stack_count = 0;
}

/* Unwinding a stack takes as long as several launches. So each OpenCL function is sampled at its
 * first calls, then ever more rarely, and whenever it has had no sample for a while. */
enum { FIRST_CALLS = 8, SAMPLE_INTERVAL_NS = 50000000 };

/* Threads may lose each other's counts, which only moves a sample. */
static struct sampler {
    _Atomic uint64_t calls;
    _Atomic uint64_t next_call;
    _Atomic int64_t next_ns;
} samplers[FUNCTION_COUNT];

static _Thread_local uint16_t thread;
static _Thread_local int64_t recorder_ns;

static bool is_sample_due(struct sampler *sampler, int64_t now_ns)
{
    const uint64_t calls = atomic_load_explicit(&sampler->calls, memory_order_relaxed) + 1;
    atomic_store_explicit(&sampler->calls, calls, memory_order_relaxed);
    if (calls < sampler->next_call && now_ns < sampler->next_ns)
        return false;

    if (calls >= FIRST_CALLS)
        sampler->next_call = calls + 1 + calls / 4;
    sampler->next_ns = now_ns + SAMPLE_INTERVAL_NS;
    return spool_has_room();
}

static uint16_t thread_number(void)
{
    static atomic_uint thread_count;

    if (thread == 0)
        thread = (uint16_t)(atomic_fetch_add(&thread_count, 1) % UINT16_MAX + 1);
    return thread;
}

struct caller caller_of(enum function function, int64_t now_ns)
{
    struct caller caller = {.thread = thread_number()};
    caller.recorder_ns = recorder_ns < UINT32_MAX ? (uint32_t)recorder_ns : UINT32_MAX;
    recorder_ns = 0;

    if (is_sample_due(&samplers[function], now_ns)) {
        caller.stack = stack_take();
        recorder_ns = clock_now_ns() - now_ns;
    }
    return caller;
}

void caller_add_recorder_time(int64_t time_ns)
{
    recorder_ns += time_ns;
}
