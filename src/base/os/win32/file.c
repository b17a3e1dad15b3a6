/* Finds what a path leads to, and reads files. */
#include "base/os/file.h"

#include <stdint.h>
#include <stdlib.h>

#include "base/os/win32/system.h"
#include "base/string.h"
#include "base/utf8.h"

bool fail_on_file(struct error *error, const char *action, const char *path)
{
    const DWORD cause = GetLastError();
    if (file_kind(path) == FILE_FOLDER)
        return FAIL(error, ERROR_FILE, "cannot %s %s: it is a folder", action, path);

    SetLastError(cause);
    return fail_with_last_error(error, ERROR_FILE, action, path);
}

static MUST_CHECK bool read_to_end(HANDLE file, const char *path, size_t limit,
                                   struct text *content, struct error *error)
{
    LARGE_INTEGER size = {0};
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileSizeEx(file, &size))
        size.QuadPart = 0;
    bool fits = (uint64_t)size.QuadPart <= limit;
    if (fits)
        text_reserve(content, (size_t)size.QuadPart);
    while (fits) {
        char chunk[32 * 1024];
        DWORD length = 0;
        if (!ReadFile(file, chunk, sizeof chunk, &length, NULL) &&
            GetLastError() != ERROR_BROKEN_PIPE)
            return fail_with_last_error(error, ERROR_FILE, "read", path);
        text_add_bytes(content, chunk, length);
        if (length == 0 || content->failed)
            return text_check(content, error);
        fits = content->length <= limit;
    }
    return FAIL(error, ERROR_FILE, "%s: larger than the limit of %zu MiB", path, limit >> 20);
}

bool file_read(const char *path, size_t limit, struct text *content, struct error *error)
{
    if (string_equal(path, "-"))
        return read_to_end(GetStdHandle(STD_INPUT_HANDLE), "standard input", limit, content, error);
    struct arena scratch = {0};
    HANDLE file = handle_open(wide_path(&scratch, path), GENERIC_READ, OPEN_EXISTING, 0);
    const bool was_read =
        file ? read_to_end(file, path, limit, content, error) : fail_on_file(error, "read", path);
    handle_close(&file);
    arena_release(&scratch);
    return was_read;
}

static bool read_part(HANDLE file, LONGLONG offset, size_t size, struct text *content)
{
    DWORD length = 0;
    if (!text_reserve(content, size) ||
        !SetFilePointerEx(file, (LARGE_INTEGER){.QuadPart = offset}, NULL, FILE_BEGIN) ||
        !ReadFile(file, content->bytes + content->length, (DWORD)size, &length, NULL))
        return false;

    content->length += length;
    content->bytes[content->length] = '\0';
    return true;
}

bool file_read_ends(const char *path, size_t size, struct text *content)
{
    struct arena scratch = {0};
    HANDLE file = handle_open(wide_path(&scratch, path), GENERIC_READ, OPEN_EXISTING, 0);
    LARGE_INTEGER length = {0};
    bool was_read = file && GetFileSizeEx(file, &length) && read_part(file, 0, size, content);

    const LONGLONG part = (LONGLONG)size;
    const LONGLONG tail = length.QuadPart > 2 * part ? length.QuadPart - part : part;
    was_read = was_read && read_part(file, tail, size, content);
    handle_close(&file);
    arena_release(&scratch);
    return was_read;
}

bool file_copy(const char *from, const char *to, struct error *error)
{
    struct arena scratch = {0};
    const bool was_copied = CopyFileW(wide_path(&scratch, from), wide_path(&scratch, to), TRUE) ||
                            fail_on_file(error, "write", to);
    arena_release(&scratch);
    return was_copied;
}

/* Opens a file or a folder only to ask about it. */
static HANDLE open_to_inspect(const char *path)
{
    struct arena scratch = {0};
    HANDLE file =
        handle_open(wide_path(&scratch, path), 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    arena_release(&scratch);
    return file;
}

/* Creates the file that a write to `path` would. NULL if it exists or cannot be made. */
static HANDLE create_trial(const char *path)
{
    if (file_kind(path) != FILE_ABSENT)
        return NULL;

    /* CREATE_NEW would stop at a dangling link. */
    struct arena scratch = {0};
    HANDLE file = handle_open(wide_path(&scratch, path), GENERIC_WRITE | DELETE, OPEN_ALWAYS, 0);
    if (GetLastError() == ERROR_ALREADY_EXISTS)
        handle_close(&file);
    arena_release(&scratch);
    return file;
}

static void discard_trial(HANDLE *trial)
{
    if (*trial)
        handle_delete_on_close(*trial, true);
    handle_close(trial);
}

enum file_kind file_kind(const char *path)
{
    /* To open a named pipe would use up its server's one connection. */
    if (string_matches_glob(path, "\\\\?\\pipe\\*"))
        return FILE_STREAM;
    HANDLE file = open_to_inspect(path);
    if (!file)
        return FILE_ABSENT;

    BY_HANDLE_FILE_INFORMATION facts;
    enum file_kind kind = FILE_STREAM;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &facts))
        kind = facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
    handle_close(&file);
    return kind;
}

static bool find_identity(const char *path, BY_HANDLE_FILE_INFORMATION *facts)
{
    if (string_equal(path, "-"))
        return GetFileInformationByHandle(GetStdHandle(STD_INPUT_HANDLE), facts);
    if (file_kind(path) == FILE_STREAM)
        return false;

    HANDLE file = open_to_inspect(path);
    const bool found = file && GetFileInformationByHandle(file, facts);
    handle_close(&file);
    return found;
}

/* Only the file system knows which names are one: it ignores case, and may have short names. */
bool file_is_same(const char *left, const char *right)
{
    HANDLE trial = file_kind(right) == FILE_ABSENT ? create_trial(left) : NULL;
    BY_HANDLE_FILE_INFORMATION one;
    BY_HANDLE_FILE_INFORMATION other;
    const bool found = find_identity(left, &one) && find_identity(right, &other);
    discard_trial(&trial);

    return found && one.dwVolumeSerialNumber == other.dwVolumeSerialNumber &&
           one.nFileIndexHigh == other.nFileIndexHigh && one.nFileIndexLow == other.nFileIndexLow;
}

const char *path_follow_links(struct arena *arena, const char *path)
{
    HANDLE trial = create_trial(path);
    HANDLE file = open_to_inspect(path);
    const DWORD size = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
    wchar_t *final = arena_alloc(arena, size, sizeof *final);
    const DWORD length = final ? GetFinalPathNameByHandleW(file, final, size, 0) : 0;
    handle_close(&file);
    discard_trial(&trial);

    return length > 0 && length < size ? utf8_from_wide(arena, final) : path;
}

bool file_remove(const char *path)
{
    struct arena scratch = {0};
    const wchar_t *wide = wide_path(&scratch, path);
    const bool removed = DeleteFileW(wide) || RemoveDirectoryW(wide);
    arena_release(&scratch);
    return removed;
}

bool utf8_from_utf16(struct text *utf16, struct text *utf8)
{
    const size_t room = 2 * utf16->length;
    if (utf16->length % 2 != 0 || !text_reserve(utf8, room))
        return false;

    /* The system's converter knows only its own byte order. */
    if (utf16->bytes[0] == '\xFE')
        _swab(utf16->bytes, utf16->bytes, (int)utf16->length);

    utf8->length = (size_t)WideCharToMultiByte(
        CP_UTF8, WC_ERR_INVALID_CHARS, (const wchar_t *)(const void *)utf16->bytes,
        (int)(utf16->length / 2), utf8->bytes, (int)room, NULL, NULL);
    utf8->bytes[utf8->length] = '\0';
    return utf8->length > 0;
}
