/* What the files that write a workload as C offer each other.
 *
 * Names have only letters, digits, _ and -, and go into identifiers. All other text of the user's
 * goes into string literals. */
#pragma once

#include "base/number.h"
#include "base/string.h"
#include "workload/workload.h"

struct writer {
    struct arena *arena;
    const struct workload *workload;
    struct text *out;
    size_t depth;
};

void c_line(const struct writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);
const char *c_literal(struct arena *arena, const char *text);

/* Defines an array with a literal for each line. */
void c_add_source(const struct writer *writer, const char *variable, const char *source);

/* `kind` is "buffer", "mapping" or "event". Each thread has its own. */
const char *c_variable(const struct writer *writer, const char *kind, size_t position,
                       size_t thread);
const char *c_kernel(const struct writer *writer, const struct workload_step *step);
bool c_is_from_file(const struct writer *writer, const struct workload_step *step);

/* Sets the arguments that are named buffers: all of them, or those that `new` replaces. */
void c_bind_buffers(const struct writer *writer, const struct workload_step *step, bool all);
void c_add_step(struct writer *writer, const struct workload_step *step);
