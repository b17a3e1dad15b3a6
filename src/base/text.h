/* A growing buffer, always terminated. Like an arena, it remembers a failure for one check. */
#pragma once

#include "base/arena.h"

struct text {
    char *bytes;
    size_t length;
    size_t capacity;
    bool failed;
};

bool text_reserve(struct text *text, size_t extra);
void text_add_bytes(struct text *text, const void *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_repeat(struct text *text, const char *string, size_t times);

/* Not for floating point, which printf writes by the locale: see base/number.h. */
void text_format(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);

void text_drop_front(struct text *text, size_t length);
void text_truncate(struct text *text, size_t length);
const char *text_string(const struct text *text);
MUST_CHECK bool text_check(const struct text *text, struct error *error);
void text_release(struct text *text);

/* Releases the text and returns a copy; a failure passes on to the arena. */
const char *text_move_to_arena(struct text *text, struct arena *arena);
