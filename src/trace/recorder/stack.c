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

#include "base/string.h"
#include "base/text.h"
#include "trace/recorder/python.h"

enum { MOST_FRAMES = 64, SLOTS = 2 * SPOOL_MOST_STACKS, LONGEST_TEXT = SPOOL_BUFFER_BYTES / 2 };

struct stack {
    uintptr_t addresses[MOST_FRAMES];
    size_t count;
    struct python_stack script;
    uint64_t hash;
};

static struct slot {
    uint64_t hash;
    uint16_t number;
} slots[SLOTS];

static uint16_t stack_count;

static void add_to_hash(struct stack *stack, uint64_t word)
{
    stack->hash = (stack->hash ^ stack->hash >> 32 ^ word) * UINT64_C(0x9e3779b97f4a7c15);
}

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    struct stack *stack = data;

    /* A return address may belong to the next line, and the byte before it to the call. */
    const uintptr_t address = _Unwind_GetIP(context) - 1;
    stack->addresses[stack->count++] = address;
    add_to_hash(stack, address);
    return stack->count < MOST_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct frame_search {
    uintptr_t address;
    uintptr_t interpreter;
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

enum { SEARCH_ON, FRAME_WRITTEN, IN_INTERPRETER };

/* This uses dl_iterate_phdr, because dladdr would wait for the constructors of a library that
 * another thread is opening. */
static int write_frame(struct dl_phdr_info *file, size_t size, void *data)
{
    (void)size;
    const struct frame_search *search = data;
    if (!holds(file, search->address))
        return SEARCH_ON;
    if (holds(file, search->interpreter))
        return IN_INTERPRETER;

    text_format(search->lines, "%" PRIxPTR " %s\n", search->address - file->dlpi_addr,
                string_or(file->dlpi_name, search->program));
    return FRAME_WRITTEN;
}

static void write_frames(const struct stack *stack, const char *program, struct text *lines)
{
    for (size_t i = 0; i < stack->count; i++) {
        struct frame_search search = {stack->addresses[i], stack->script.interpreter, program,
                                      lines};
        if (dl_iterate_phdr(write_frame, &search) == IN_INTERPRETER)
            break;
    }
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

uint16_t stack_take(void)
{
    const int programs_errno = errno;
    struct stack stack = {0};
    _Unwind_Backtrace(add_frame, &stack);
    python_read_stack(&stack.script);
    for (size_t i = 0; i < stack.script.count; i++) {
        const struct python_frame *frame = &stack.script.frames[i];
        add_to_hash(&stack, frame->file);
        add_to_hash(&stack, frame->function);
        add_to_hash(&stack, frame->line_table);
        add_to_hash(&stack, (uint64_t)frame->first_line << 32 | frame->instruction);
    }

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
