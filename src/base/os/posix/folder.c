/* Folders, and the paths that the system knows. */
#include "base/os/file.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/os/posix/posix.h"
#include "base/string.h"

bool folder_create(const char *path, struct error *error)
{
    const size_t length = strlen(path);
    for (size_t end = 1; end <= length; end++) {
        if (path[end] != '/' && path[end] != '\0')
            continue;
        char part[PATH_MAX + 1];
        string_format(part, sizeof part, "%.*s", (int)end, path);
        if (mkdir(part, 0777) == 0)
            continue;
        const int cause = errno == EEXIST ? ENOTDIR : errno;
        if (file_kind(part) != FILE_FOLDER)
            return FAIL(error, ERROR_FILE, "cannot create the folder %s: %s", part,
                        strerror(cause));
    }
    return true;
}

bool folder_create_temporary(struct arena *arena, const char **path, struct error *error)
{
    const char *parent = string_or(getenv("TMPDIR"), "/tmp");
    char pattern[PATH_MAX];
    string_format(pattern, sizeof pattern, "%s/cllatency-XXXXXX", parent);
    if (!mkdtemp(pattern))
        return FAIL(error, ERROR_FILE, "cannot create a folder in %s: %s", parent, strerror(errno));
    *path = arena_copy(arena, pattern);
    return arena_check(arena, error);
}

bool folder_list(struct arena *arena, const char *path, struct strings *paths, struct error *error)
{
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, NULL, NULL);
    if (count < 0)
        return FAIL(error, ERROR_FILE, "cannot read the folder %s: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!string_equal(name, ".") && !string_equal(name, ".."))
            LIST_PUSH(arena, paths, path_join(arena, path, name));
        free(entries[i]);
    }
    free(entries);
    strings_sort(paths);
    return arena_check(arena, error);
}

const char *path_follow_links(struct arena *arena, const char *path)
{
    struct target target;
    if (!target_find(path, &target))
        return path;
    return arena_copy(arena, target.path);
}

const char *path_of_user_settings(struct arena *arena)
{
    const char *home = string_or(getenv("HOME"), "/dev/null");
    return string_or(getenv("XDG_CONFIG_HOME"), path_join(arena, home, ".config"));
}

bool path_of_own_folder(struct arena *arena, const char **folder, struct error *error)
{
    char path[PATH_MAX];
    if (!realpath("/proc/self/exe", path))
        return FAIL(error, ERROR_SYSTEM, "cannot tell where this program is: /proc/self/exe: %s",
                    strerror(errno));
    *folder = arena_format(arena, "%.*s", (int)(strrchr(path, '/') - path), path);
    return arena_check(arena, error);
}
