/* Folders, and the paths that the system knows. */
#include "base/os/file.h"

#include <inttypes.h>
#include <string.h>

#include "base/os/clock.h"
#include "base/os/process.h"
#include "base/os/win32/system.h"
#include "base/string.h"

static bool is_separator(char character)
{
    return character == '\\' || character == '/';
}

static DWORD create_one_folder(const char *path, size_t length)
{
    struct arena scratch = {0};
    const char *part = arena_format(&scratch, "%.*s", (int)length, path);
    const DWORD cause = CreateDirectoryW(wide_path(&scratch, part), NULL) ? 0 : GetLastError();
    arena_release(&scratch);
    return cause;
}

/* A drive, a server and a share cannot be created, so only the last failure counts. */
bool folder_create(const char *path, struct error *error)
{
    const size_t length = strlen(path);
    for (size_t end = 1; end < length; end++)
        if (is_separator(path[end]))
            create_one_folder(path, end);

    const DWORD cause = create_one_folder(path, length);
    if (file_kind(path) != FILE_FOLDER)
        return FAIL(error, ERROR_FILE, "cannot create the folder %s: %s", path,
                    system_message(cause).text);
    return true;
}

bool folder_create_temporary(struct arena *arena, const char **path, struct error *error)
{
    wchar_t wide_parent[MAX_PATH + 2];
    const DWORD length = GetTempPathW(COUNT_OF(wide_parent), wide_parent);
    if (length == 0 || length >= COUNT_OF(wide_parent))
        return FAIL(error, ERROR_FILE, "the variables TMP and TEMP name no usable folder");

    const char *parent = utf8_from_wide(arena, wide_parent);
    *path = arena_format(arena, "%scllatency-%016" PRIx64, parent, clock_nonce());
    TRY(arena_check(arena, error));

    const DWORD cause = create_one_folder(*path, strlen(*path));
    if (cause != 0)
        return FAIL(error, ERROR_FILE, "cannot create a folder in %s: %s", parent,
                    system_message(cause).text);
    return true;
}

bool scratch_folder_create(struct arena *arena, struct scratch_folder *folder, struct error *error)
{
    return folder_create_temporary(arena, &folder->path, error);
}

void scratch_folder_remove(struct scratch_folder *folder)
{
    folder_remove(folder->path);
}

bool folder_list(struct arena *arena, const char *path, struct strings *paths, struct error *error)
{
    WIN32_FIND_DATAW entry;
    HANDLE search =
        handle_or_null(FindFirstFileW(wide_path(arena, path_join(arena, path, "*")), &entry));
    for (bool found = search != NULL; found; found = FindNextFileW(search, &entry)) {
        const char *name = utf8_from_wide(arena, entry.cFileName);
        if (!string_equal(name, ".") && !string_equal(name, ".."))
            LIST_PUSH(arena, paths, path_join(arena, path, name));
    }

    const DWORD cause = GetLastError();
    if (search)
        FindClose(search);

    /* The root of an empty drive has no entry at all. */
    if (cause != ERROR_NO_MORE_FILES &&
        !(cause == ERROR_FILE_NOT_FOUND && file_kind(path) == FILE_FOLDER))
        return FAIL(error, ERROR_FILE, "cannot read the folder %s: %s", path,
                    system_message(cause).text);

    strings_sort(paths);
    return arena_check(arena, error);
}

const char *path_of_user_settings(struct arena *arena)
{
    return string_or(environment_get(arena, "APPDATA"), "NUL");
}

bool path_of_own_folder(struct arena *arena, const char **folder, struct error *error)
{
    const char *path = module_path(arena, NULL);
    const char *separator = path ? strrchr(path, '\\') : NULL;
    if (!separator)
        return fail_with_last_error(error, ERROR_SYSTEM, "tell", "where this program is");

    *folder = arena_format(arena, "%.*s", (int)(separator - path), path);
    return arena_check(arena, error);
}
