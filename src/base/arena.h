/* Memory that is freed all at once. A failure is remembered, so a function that builds a
 * structure of many small parts checks once, with arena_check, before the structure is used. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

#include "base/error.h"

struct arena {
    struct arena_block *blocks;
    bool failed;
};

/* Zeroed memory, or NULL. */
void *arena_alloc(struct arena *arena, size_t count, size_t size);

/* These give "" when memory runs out. A copy of NULL is NULL. */
const char *arena_copy(struct arena *arena, const char *string);
const char *arena_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
const char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
    PRINTF_LIKE(2, 0);

MUST_CHECK bool arena_check(const struct arena *arena, struct error *error);
void arena_release(struct arena *arena);

/* Moves all that `other` holds, and its failure, to `arena`. */
void arena_adopt(struct arena *arena, struct arena *other);

/* Releases `scratch`; a failure in it passes on to `arena`. */
void arena_release_scratch(struct arena *scratch, struct arena *arena);
