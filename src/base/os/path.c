/* Joins paths and takes them apart, without asking the file system. */
#include "base/os/file.h"

#include <string.h>

/* New paths get the first separator. On Windows a name may also follow a drive, as in "C:name". */
#ifdef _WIN32
#define SEPARATORS "\\/"
#define BEFORE_A_NAME SEPARATORS ":"
#else
#define SEPARATORS "/"
#define BEFORE_A_NAME SEPARATORS
#endif

bool path_ends_in_separator(const char *path)
{
    return *path && strchr(SEPARATORS, path[strlen(path) - 1]);
}

/* On Windows a drive counts too. */
bool path_is_absolute(const char *path)
{
    return *path && (strchr(SEPARATORS, path[0]) || (path[1] == ':' && strchr(BEFORE_A_NAME, ':')));
}

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
    if (path_ends_in_separator(folder))
        return arena_format(arena, "%s%s", folder, name);
    return arena_format(arena, "%s%c%s", folder, SEPARATORS[0], name);
}

const char *path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !strchr(BEFORE_A_NAME, name[-1]))
        name--;
    return name;
}

const char *path_folder(struct arena *arena, const char *path)
{
    const int length = (int)(path_name(path) - path);
    return length > 0 ? arena_format(arena, "%.*s", length, path) : ".";
}
