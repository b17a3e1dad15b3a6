#include "base/os/environment.h"

#include <string.h>
#include <wchar.h>

#include "base/os/win32/environment.h"

LIST_TYPE(wide_strings, const wchar_t *);

const char *environment_get(struct arena *arena, const char *name)
{
    const wchar_t *wide_name = wide_from_utf8(arena, name);
    const DWORD size = GetEnvironmentVariableW(wide_name, NULL, 0);
    wchar_t *value = size > 0 ? arena_alloc(arena, size, sizeof *value) : NULL;
    return value && GetEnvironmentVariableW(wide_name, value, size) < size
               ? utf8_from_wide(arena, value)
               : NULL;
}

/* The current folder of each drive is kept under a name that starts with "=". */
static int name_length(const wchar_t *variable)
{
    return *variable ? 1 + (int)wcscspn(variable + 1, L"=") : 0;
}

/* Names are blind to case, and Windows wants them in this order. */
static int compare_names(const void *left, const void *right)
{
    const wchar_t *first = *(const wchar_t *const *)left;
    const wchar_t *second = *(const wchar_t *const *)right;
    return CompareStringOrdinal(first, name_length(first), second, name_length(second), TRUE) -
           CSTR_EQUAL;
}

static void apply_change(struct arena *arena, struct wide_strings *variables, const char *change)
{
    const wchar_t *wide = wide_from_utf8(arena, change);
    size_t kept = 0;
    for (size_t i = 0; i < variables->count; i++)
        if (compare_names(&variables->items[i], &wide) != 0)
            variables->items[kept++] = variables->items[i];
    variables->count = kept;
    const char *equals = strchr(change, '=');
    if (equals && equals[1])
        LIST_PUSH(arena, variables, wide);
}

static wchar_t *join_into_block(struct arena *arena, const struct wide_strings *variables)
{
    size_t size = 2;
    for (size_t i = 0; i < variables->count; i++)
        size += wcslen(variables->items[i]) + 1;
    wchar_t *block = arena_alloc(arena, size, sizeof *block);
    for (size_t i = 0, used = 0; block && i < variables->count; i++) {
        const size_t length = wcslen(variables->items[i]);
        wmemcpy(block + used, variables->items[i], length);
        used += length + 1;
    }
    return arena->failed ? NULL : block;
}

wchar_t *environment_block_with(struct arena *arena, const struct strings *changes)
{
    wchar_t *own = GetEnvironmentStringsW();
    if (!own)
        return NULL;
    struct wide_strings variables = {0};
    for (const wchar_t *variable = own; *variable; variable += wcslen(variable) + 1)
        LIST_PUSH(arena, &variables, variable);
    for (size_t i = 0; i < changes->count; i++)
        apply_change(arena, &variables, changes->items[i]);
    LIST_SORT(&variables, compare_names);
    wchar_t *block = join_into_block(arena, &variables);
    FreeEnvironmentStringsW(own);
    return block;
}
