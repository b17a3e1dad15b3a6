/* Takes the calling thread's stack. Machine code is spooled as offsets into files, whose names are
 * looked up after the program has ended. A Python script's frames stand in for its interpreter's.
 */
#include "trace/recorder/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

#include "base/os/clock.h"
#include "base/string.h"
#include "base/text.h"
#include "trace/recorder/python.h"

enum { MOST_FRAMES = 64, SLOTS = 2 * SPOOL_MOST_STACKS, LONGEST_TEXT = SPOOL_BUFFER_BYTES / 2 };

struct stack {
    uintptr_t addresses[MOST_FRAMES];
    size_t count;
    struct python_stack script;
    struct dl_phdr_info interpreter; /* Without segments where no script runs. */
    uint64_t hash;
};

static struct slot {
    uint64_t hash;
    uint16_t number;
} slots[SLOTS];

static uint16_t stack_count;
static _Atomic int64_t latest_cost_ns;

static void add_to_hash(struct stack *stack, uint64_t word)
{
    stack->hash = (stack->hash ^ stack->hash >> 32 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
}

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

static int find_interpreter(struct dl_phdr_info *file, size_t size, void *data)
{
    (void)size;
    struct stack *stack = data;
    if (!holds(file, stack->script.interpreter))
        return 0;

    stack->interpreter = *file;
    return 1;
}

static void add_script(struct stack *stack)
{
    python_read_stack(&stack->script);
    if (stack->script.interpreter)
        dl_iterate_phdr(find_interpreter, stack);

    for (size_t i = 0; i < stack->script.count; i++) {
        const struct python_frame *frame = &stack->script.frames[i];
        add_to_hash(stack, frame->file);
        add_to_hash(stack, frame->function);
        add_to_hash(stack, frame->line_table);
        add_to_hash(stack, (uint64_t)frame->first_line << 32 | frame->instruction);
    }
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    struct stack *stack = data;

    /* A return address may belong to the next line, and the byte before it to the call. */
    const uintptr_t address = _Unwind_GetIP(context) - 1;
    if (holds(&stack->interpreter, address))
        return _URC_END_OF_STACK;

    stack->addresses[stack->count++] = address;
    add_to_hash(stack, address);
    return stack->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct frame_search {
    uintptr_t address;
    const char *program;
    struct text *lines;
};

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

static void write_frames(const struct stack *stack, const char *program, struct text *lines)
{
    for (size_t i = 0; i < stack->count; i++)
        dl_iterate_phdr(write_frame, &(struct frame_search){stack->addresses[i], program, lines});
    for (size_t i = 0; i < stack->script.count; i++)
        python_write_frame(&stack->script.frames[i], lines);

    /* A line that is cut short would name another file. */
    const char *end = memrchr(text_string(lines), '\n', at_most(lines->length, LONGEST_TEXT));
    text_truncate(lines, end ? (size_t)(end - lines->bytes) : 0);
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
        spool_add(SPOOL_STACK, text_string(lines), lines->length))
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
        write_frames(stack, program, &lines);
        number = spool_stack(stack->hash, program, &lines);
    }

    text_release(&lines);
    free(program);
    return number;
}

SELDOM uint16_t stack_take(void)
{
    const int programs_errno = errno;
    const int64_t begin_ns = clock_now_ns();
    struct stack stack = {0};
    add_script(&stack);
    _Unwind_Backtrace(add_frame, &stack);

    layer_lock();
    uint16_t number = find_slot(stack.hash)->number;
    const bool has_room = stack_count < SPOOL_MOST_STACKS;
    layer_unlock();

    if (!number && has_room)
        number = add_stack(&stack);
    latest_cost_ns = clock_now_ns() - begin_ns;
    errno = programs_errno;
    return number;
}

/* A script's stack can cost ten times as much as a C program's. So a sample must be paid for by a
 * thousand times its cost in waiting, of which half a second can be saved up. A longer cost than
 * the limit means that the thread was descheduled. */
bool stack_is_affordable(_Atomic int64_t *paid_until_ns, int64_t now_ns)
{
    enum { WAIT_FACTOR = 1000, MOST_SAVED_NS = 500000000, MOST_COST_NS = 200000 };
    if (*paid_until_ns > now_ns)
        return false;

    if (*paid_until_ns < now_ns - MOST_SAVED_NS)
        *paid_until_ns = now_ns - MOST_SAVED_NS;
    *paid_until_ns += WAIT_FACTOR * (int64_t)at_most((size_t)latest_cost_ns, MOST_COST_NS);
    return true;
}

void stacks_forget(void)
{
    memset(slots, 0, sizeof slots);
    stack_count = 0;
}
