/* What is the same about paths on every system. */
#include "base/os/file.h"

const char *path_folder(struct arena *arena, const char *path)
{
    const int length = (int)(path_name(path) - path);
    return length > 0 ? arena_format(arena, "%.*s", length, path) : ".";
}
