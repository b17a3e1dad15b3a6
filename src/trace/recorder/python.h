/* The Python frames of the calling thread, in CPython 3.10 to 3.14.
 *
 * Python's own ways to a frame need its global lock, and to take that inside an OpenCL call could
 * deadlock the program. So the interpreter is only asked where this thread's state is, which takes
 * no lock, and the frames are read from memory by a table of each version's layout. They stand
 * still meanwhile, since the thread that would change them is here.
 *
 * An interpreter that shuts down frees the frames of threads that still run, and a build may differ
 * from the table. So no pointer is followed directly: the kernel copies the bytes, and a bad
 * address is a failed read and no crash. An object counts only if it has the expected type. */
#pragma once

#include <stdint.h>

#include "base/text.h"

enum { MOST_PYTHON_FRAMES = 64 };

/* The first three are addresses of Python objects. */
struct python_frame {
    uintptr_t function;
    uintptr_t file;
    uintptr_t line_table;
    int32_t first_line;
    uint32_t instruction; /* In units of two bytes. */
};

struct python_stack {
    uintptr_t interpreter; /* An address in its code; 0 if this thread runs no script. */
    size_t count;          /* 0 in a version that is not known. */
    struct python_frame frames[MOST_PYTHON_FRAMES];
};

/* Fills a stack that is empty, with the innermost frame first. */
void python_read_stack(struct python_stack *stack);

/* Adds the frame's line of a spooled stack, unless a part of it cannot be read. */
void python_write_frame(const struct python_frame *frame, struct text *lines);
