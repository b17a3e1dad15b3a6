#include "base/text.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool text_reserve(struct text *text, size_t extra)
{
    if (text->failed || extra > SIZE_MAX / 4 - text->length) {
        text->failed = true;
        return false;
    }

    const size_t needed = text->length + extra + 1;
    if (text->bytes && needed <= text->capacity)
        return true;

    const size_t grown = text->capacity + text->capacity / 2 + 256;
    const size_t capacity = needed > grown ? needed : grown;
    char *bytes = realloc(text->bytes, capacity);
    if (!bytes) {
        text->failed = true;
        return false;
    }

    bytes[text->length] = '\0';
    text->bytes = bytes;
    text->capacity = capacity;
    return true;
}

void text_add_bytes(struct text *text, const void *bytes, size_t length)
{
    if (length == 0 || !text_reserve(text, length))
        return;

    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

void text_repeat(struct text *text, const char *string, size_t times)
{
    for (size_t i = 0; i < times; i++)
        text_add(text, string);
}

void text_format(struct text *text, const char *format, ...)
{
    size_t needed = 0;
    while (text_reserve(text, needed)) {
        const size_t room = text->capacity - text->length;
        va_list arguments;
        va_start(arguments, format);
        const int length = vsnprintf(text->bytes + text->length, room, format, arguments);
        va_end(arguments);

        if (length >= 0 && (size_t)length < room) {
            text->length += (size_t)length;
            return;
        }

        /* It did not fit: take back what was written, and try again with enough room. */
        text->bytes[text->length] = '\0';
        text->failed = length < 0;
        needed = (size_t)length;
    }
}

void text_drop_front(struct text *text, size_t length)
{
    if (length == 0)
        return;

    text->length -= length;
    memmove(text->bytes, text->bytes + length, text->length + 1);
}

void text_truncate(struct text *text, size_t length)
{
    if (length >= text->length)
        return;

    text->length = length;
    text->bytes[length] = '\0';
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

bool text_check(const struct text *text, struct error *error)
{
    if (text->failed)
        return FAIL_MEMORY(error);
    return true;
}

void text_release(struct text *text)
{
    free(text->bytes);
    *text = (struct text){0};
}

const char *text_move_to_arena(struct text *text, struct arena *arena)
{
    arena->failed |= text->failed;
    const char *copy = arena_copy(arena, text_string(text));
    text_release(text);
    return copy;
}
