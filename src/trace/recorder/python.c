#include "trace/recorder/python.h"

#include <pthread.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/string.h"
#include "base/utf8.h"

/* These are null in a program without Python. They are bound when the recorder is opened, whereas
 * dlsym could wait for the constructors of a library that another thread is opening. */
extern void *PyGILState_GetThisThreadState(void) __attribute__((weak));
extern const char *Py_GetVersion(void) __attribute__((weak));
extern const char PyCode_Type __attribute__((weak));
extern const char PyBytes_Type __attribute__((weak));
extern const char PyUnicode_Type __attribute__((weak));

/* Offsets in bytes on 64-bit machines, from each version's headers. Those within objects count from
 * the object's type, since a free-threaded build only has more in front of that. */
static const struct layout {
    const char *version;
    struct {
        uint8_t frame;    /* In PyThreadState. */
        int8_t through_c; /* In the _PyCFrame that it points to instead, or -1. */
    } thread;
    struct {
        uint8_t caller, code, instruction;
    } frame;
    struct {
        uint8_t first_line, file, function, line_table;
        uint8_t instructions; /* 0 where a frame has its instruction's number and no pointer. */
    } code;
    struct {
        uint8_t ascii, other;
    } characters;
} layouts[] = {
    {"3.10.*", {24, -1}, {24, 32, 96}, {32, 96, 104, 112, 0}, {40, 64}},
    {"3.11.*", {56, 8}, {48, 32, 56}, {64, 104, 112, 128, 176}, {40, 64}},
    {"3.12.*", {56, 0}, {8, 0, 56}, {60, 104, 112, 128, 184}, {32, 48}},
    {"3.13.*", {72, -1}, {8, 0, 56}, {60, 104, 112, 128, 192}, {32, 48}},
    {"3.14.*free-threading*", {72, -1}, {8, 0, 56}, {60, 104, 112, 128, 208}, {32, 48}},
    {"3.14.*", {72, -1}, {8, 0, 56}, {60, 104, 112, 128, 200}, {32, 48}},
};

enum { LENGTH_OFFSET = 8, BYTES_OFFSET = 24, TEXT_FLAGS_OFFSET = 24, LARGEST_READ = 136 };
enum { LONGEST_NAME = 1024, LONGEST_LINE_TABLE = 1 << 20, REFERENCE_TAGS = 3 };

static const struct layout *layout;
static size_t type_offset;
static bool is_free_threaded_3_14;
static _Atomic pid_t process; /* It is asked for with each stack, since the program may fork. */

static void find_layout(void)
{
    if (sizeof(void *) != 8 || !Py_GetVersion)
        return;

    const char *version = Py_GetVersion();
    const bool is_free_threaded = strstr(version, "free-threading") != NULL;
    type_offset = is_free_threaded ? 24 : 8;
    is_free_threaded_3_14 = is_free_threaded && string_starts_with(version, "3.14.");
    for (size_t i = 0; i < COUNT_OF(layouts) && !layout; i++)
        if (string_matches_glob(version, layouts[i].version))
            layout = &layouts[i];
}

static bool copy_from(uintptr_t address, void *copy, size_t size)
{
    const struct iovec to = {copy, size};
    const struct iovec from = {(void *)address, size}; /* NOLINT(performance-no-int-to-ptr) */
    return process_vm_readv(process, &to, 1, &from, 1, 0) == (ssize_t)size;
}

static uintptr_t pointer_at(uintptr_t address)
{
    uintptr_t pointer = 0;
    return copy_from(address, &pointer, sizeof pointer) ? pointer : 0;
}

/* A copy of the beginning of a frame, or of an object from its type on. */
union fields {
    uintptr_t words[LARGEST_READ / 8];
    uint32_t halves[LARGEST_READ / 4];
};

#define WORD(fields, offset) ((fields).words[(offset) / 8])
#define HALF(fields, offset) ((fields).halves[(offset) / 4])

static bool copy_object(uintptr_t address, const char *type, size_t last_offset,
                        union fields *object)
{
    return copy_from(address + type_offset, object, last_offset + 8) &&
           WORD(*object, 0) == (uintptr_t)type;
}

/* In a free-threaded 3.14 each thread runs its own copy of the instructions. The code object has a
 * list of them just before the original, and the frame has the number of its copy. */
static uint32_t instruction_of(const union fields *frame, uintptr_t code)
{
    if (layout->code.instructions == 0)
        return HALF(*frame, layout->frame.instruction);

    uintptr_t first = code + type_offset + layout->code.instructions;
    if (is_free_threaded_3_14) {
        const uintptr_t copy = HALF(*frame, layout->frame.instruction + 16);
        first = pointer_at(pointer_at(first - 8) + 8 + 8 * copy);
    }
    return (uint32_t)at_most((WORD(*frame, layout->frame.instruction) - first) / 2, UINT32_MAX);
}

/* The frames by which C enters the interpreter have no code object. */
static void add_frame(struct python_stack *stack, const union fields *frame)
{
    const uintptr_t address = WORD(*frame, layout->frame.code) & ~(uintptr_t)REFERENCE_TAGS;
    union fields code;
    if (copy_object(address, &PyCode_Type, layout->code.line_table, &code))
        stack->frames[stack->count++] = (struct python_frame){
            .function = WORD(code, layout->code.function),
            .file = WORD(code, layout->code.file),
            .line_table = WORD(code, layout->code.line_table),
            .first_line = (int32_t)HALF(code, layout->code.first_line),
            .instruction = instruction_of(frame, address),
        };
}

void python_read_stack(struct python_stack *stack)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const void *thread = PyGILState_GetThisThreadState ? PyGILState_GetThisThreadState() : NULL;
    if (!thread || pthread_once(&once, find_layout) != 0)
        return;

    process = getpid();

    /* Where the frames cannot be read, a thread with a state is taken to run a script. */
    stack->interpreter = (uintptr_t)PyGILState_GetThisThreadState;
    uintptr_t address = 0;
    if (!layout || !copy_from((uintptr_t)thread + layout->thread.frame, &address, sizeof address))
        return;
    if (layout->thread.through_c >= 0)
        address = pointer_at(address + (uintptr_t)layout->thread.through_c);

    union fields frame;
    const size_t frame_size = layout->frame.instruction + 24U;
    for (size_t i = 0; i < MOST_PYTHON_FRAMES && copy_from(address, &frame, frame_size); i++) {
        add_frame(stack, &frame);
        address = WORD(frame, layout->frame.caller);
    }
    if (stack->count == 0)
        stack->interpreter = 0;
}

static bool copy_bytes(uintptr_t address, size_t size, struct text *copy)
{
    if (!text_reserve(copy, size) || !copy_from(address, copy->bytes, size))
        return false;
    copy->length = size;
    return true;
}

/* A string has one, two or four bytes for each character. Control characters would break the
 * stack's lines. */
static bool write_string(uintptr_t address, struct text *lines)
{
    union fields string;
    if (!copy_object(address, &PyUnicode_Type, TEXT_FLAGS_OFFSET, &string))
        return false;

    const uint32_t flags = HALF(string, TEXT_FLAGS_OFFSET) >> (is_free_threaded_3_14 ? 8 : 2);
    const size_t width = flags & 7;
    const bool is_compact = flags & 8;
    const size_t start = flags & 16 ? layout->characters.ascii : layout->characters.other;
    const size_t length = WORD(string, LENGTH_OFFSET);
    struct text copy = {0};
    const bool is_read = is_compact && width <= 4 && length <= LONGEST_NAME &&
                         copy_bytes(address + type_offset + start, length * width, &copy);

    for (size_t i = 0; i < copy.length; i += width) {
        uint32_t character = 0;
        memcpy(&character, copy.bytes + i, width);
        utf8_add(lines, character < ' ' ? UTF8_REPLACEMENT : character);
    }
    text_release(&copy);
    return is_read;
}

/* In 3.10 the table has pairs of bytes: a length of code, and what that adds to the line. */
static int64_t line_in_pairs(const struct python_frame *frame, const uint8_t *table, size_t size)
{
    int64_t line = frame->first_line;
    size_t end = 0;
    for (size_t i = 0; i + 1 < size; i += 2) {
        const bool has_line = table[i + 1] != 0x80;
        line += has_line ? (int8_t)table[i + 1] : 0;
        end += table[i] / 2;
        if (frame->instruction < end)
            return has_line ? line : 0;
    }
    return 0;
}

/* Each byte has six bits, the lowest first, and a seventh that says whether more follow. The
 * number's lowest bit is its sign. */
static int64_t signed_number(const uint8_t *bytes, size_t size)
{
    int64_t number = 0;
    for (size_t i = 0; i < at_most(size, 6) && (i == 0 || bytes[i - 1] & 0x40); i++)
        number |= (int64_t)(bytes[i] & 0x3f) << 6 * i;
    return number & 1 ? -(number / 2) : number / 2;
}

/* From 3.11 an entry begins with the only byte that has its top bit set. That also has the entry's
 * form, which says how the line changes, and the number of its instructions less one. */
static int64_t line_in_entries(const struct python_frame *frame, const uint8_t *table, size_t size)
{
    enum { SAME_LINE = 10, NO_COLUMNS = 13, LONG_FORM = 14, NO_LINE = 15 };
    int64_t line = frame->first_line;
    size_t end = 0;
    for (size_t i = 0; i < size; i++) {
        if (table[i] < 0x80)
            continue;

        const int form = table[i] >> 3 & 15;
        if (form == NO_COLUMNS || form == LONG_FORM)
            line += signed_number(table + i + 1, size - i - 1);
        else if (form > SAME_LINE && form < NO_COLUMNS)
            line += form - SAME_LINE;
        end += (table[i] & 7U) + 1;
        if (frame->instruction < end)
            return form == NO_LINE ? 0 : line;
    }
    return 0;
}

/* Python's own function for this takes a lock in some builds. Gives 0 where there is no line. */
static int64_t line_of(const struct python_frame *frame)
{
    union fields bytes;
    struct text table = {0};
    int64_t line = 0;
    if (copy_object(frame->line_table, &PyBytes_Type, LENGTH_OFFSET, &bytes) &&
        WORD(bytes, LENGTH_OFFSET) <= LONGEST_LINE_TABLE &&
        copy_bytes(frame->line_table + type_offset + BYTES_OFFSET, WORD(bytes, LENGTH_OFFSET),
                   &table))
        line = (layout->code.instructions ? line_in_entries : line_in_pairs)(
            frame, (const uint8_t *)table.bytes, table.length);
    text_release(&table);
    return line;
}

void python_write_frame(const struct python_frame *frame, struct text *lines)
{
    const size_t before = lines->length;
    const int64_t line = line_of(frame);
    text_format(lines, ":%lld ", (long long)line);
    const bool has_function = write_string(frame->function, lines);
    text_add(lines, "\t");
    const bool has_file = write_string(frame->file, lines);
    text_add(lines, "\n");

    if (line <= 0 || !has_function || !has_file)
        text_truncate(lines, before);
}
