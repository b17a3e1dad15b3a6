#include "base/arena.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 64 * 1024, ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *next;
    size_t used;
    size_t capacity;
    uint64_t memory[];
};

static struct arena_block *block_with_room(struct arena *arena, size_t bytes)
{
    if (arena->blocks && arena->blocks->capacity - arena->blocks->used >= bytes)
        return arena->blocks;

    const bool is_large = bytes > BLOCK_BYTES / 4;
    const size_t capacity = is_large ? bytes : BLOCK_BYTES;
    struct arena_block *block = calloc(1, sizeof *block + capacity);
    if (!block)
        return NULL;
    block->capacity = capacity;

    /* A large block goes second, so that the room left in the first is still used. */
    struct arena_block **place = is_large && arena->blocks ? &arena->blocks->next : &arena->blocks;
    block->next = *place;
    *place = block;
    return block;
}

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    const size_t bytes = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    struct arena_block *block = NULL;
    if (size == 0 || count <= SIZE_MAX / 2 / size)
        block = block_with_room(arena, bytes);
    if (!block) {
        arena->failed = true;
        return NULL;
    }

    void *memory = (char *)block->memory + block->used;
    block->used += bytes;
    return memory;
}

const char *arena_copy(struct arena *arena, const char *string)
{
    if (!string)
        return NULL;

    const size_t size = strlen(string) + 1;
    char *copy = arena_alloc(arena, size, 1);
    if (!copy)
        return "";
    return memcpy(copy, string, size);
}

const char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
{
    va_list counting;
    va_copy(counting, arguments);
    const int length = vsnprintf(NULL, 0, format, counting);
    va_end(counting);

    char *string = NULL;
    if (length >= 0)
        string = arena_alloc(arena, (size_t)length + 1, 1);
    if (!string || vsnprintf(string, (size_t)length + 1, format, arguments) != length) {
        arena->failed = true;
        return "";
    }
    return string;
}

const char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *string = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return string;
}

bool arena_check(const struct arena *arena, struct error *error)
{
    if (arena->failed)
        return FAIL_MEMORY(error);
    return true;
}

void arena_release(struct arena *arena)
{
    while (arena->blocks) {
        struct arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->failed = false;
}

void arena_adopt(struct arena *arena, struct arena *other)
{
    struct arena_block **end = &other->blocks;
    while (*end)
        end = &(*end)->next;

    *end = arena->blocks;
    arena->blocks = other->blocks;
    arena->failed |= other->failed;
    *other = (struct arena){0};
}

void arena_release_scratch(struct arena *scratch, struct arena *arena)
{
    arena->failed |= scratch->failed;
    arena_release(scratch);
}
