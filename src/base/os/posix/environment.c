#include "base/os/posix/environment.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/os/environment.h"

const char *environment_get(struct arena *arena, const char *name)
{
    return arena_copy(arena, getenv(name));
}

static bool is_changed_from(const struct strings *changes, size_t first, const char *variable)
{
    const size_t length = strcspn(variable, "=") + 1;
    for (size_t i = first; i < changes->count; i++)
        if (strncmp(changes->items[i], variable, length) == 0)
            return true;
    return false;
}

char **environment_with(struct arena *arena, const struct strings *changes)
{
    struct strings variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!is_changed_from(changes, 0, *variable))
            LIST_PUSH(arena, &variables, *variable);
    for (size_t i = 0; i < changes->count; i++) {
        const char *equals = strchr(changes->items[i], '=');
        if (equals && equals[1] && !is_changed_from(changes, i + 1, changes->items[i]))
            LIST_PUSH(arena, &variables, changes->items[i]);
    }
    LIST_PUSH(arena, &variables, NULL);
    return arena->failed ? NULL : (char **)variables.items;
}
