#include "base/os/file.h"

#include <inttypes.h>
#include <string.h>

#include "base/os/clock.h"
#include "base/os/win32/system.h"
#include "base/string.h"

static HANDLE open_file(const wchar_t *path, DWORD access, DWORD disposition)
{
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return handle_or_null(
        CreateFileW(path, access, sharing, NULL, disposition, FILE_ATTRIBUTE_NORMAL, NULL));
}

/* Windows would say of a folder only that access is denied. */
static bool fail_on_file(struct error *error, const char *action, const char *path)
{
    const DWORD cause = GetLastError();
    if (file_is_folder(path))
        return FAIL(error, ERROR_FILE, "cannot %s %s: it is a folder", action, path);
    SetLastError(cause);
    return fail_with_last_error(error, ERROR_FILE, action, path);
}

static bool read_to_end(HANDLE file, const char *path, size_t limit, struct text *content,
                        struct error *error)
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
    HANDLE file = open_file(wide_path(&scratch, path), GENERIC_READ, OPEN_EXISTING);
    const bool was_read =
        file ? read_to_end(file, path, limit, content, error) : fail_on_file(error, "read", path);
    handle_close(&file);
    arena_release(&scratch);
    return was_read;
}

struct replacement {
    struct arena arena;
    const wchar_t *target;
    const wchar_t *temporary; /* NULL where the target is written directly. */
    HANDLE file;              /* The temporary file, or else the target. */
};

/* Renaming over a link would replace the link, not the report that it points to. */
static void follow_links(struct replacement *plan)
{
    const DWORD size = GetFinalPathNameByHandleW(plan->file, NULL, 0, 0) + 1;
    wchar_t *final = arena_alloc(&plan->arena, size, sizeof *final);
    const DWORD length = final ? GetFinalPathNameByHandleW(plan->file, final, size, 0) : 0;
    if (length > 0 && length < size)
        plan->target = final;
}

static bool create_temporary(struct replacement *plan)
{
    struct arena *arena = &plan->arena;
    const char *target = utf8_from_wide(arena, plan->target);
    const char *separator = strrchr(target, '\\');
    const wchar_t *temporary = wide_path(
        arena, arena_format(arena, "%.*s.cllatency-%016" PRIx64,
                            separator ? (int)(separator - target + 1) : 0, target, clock_nonce()));
    plan->file = open_file(temporary, GENERIC_WRITE, CREATE_NEW);
    plan->temporary = plan->file ? temporary : NULL;
    return plan->file != NULL;
}

static bool begin_replacement(const char *path, struct replacement *plan)
{
    plan->target = wide_path(&plan->arena, path);
    plan->file = open_file(plan->target, GENERIC_WRITE, OPEN_EXISTING);
    if (!plan->file)
        return GetLastError() == ERROR_FILE_NOT_FOUND && *plan->target && create_temporary(plan);
    if (GetFileType(plan->file) != FILE_TYPE_DISK)
        return true;
    follow_links(plan);
    handle_close(&plan->file);
    return create_temporary(plan);
}

/* Virus scanners and indexers hold a new file open for a moment. */
static bool move_into_place(struct replacement *plan)
{
    enum { ATTEMPTS = 20, PAUSE_MS = 50 };
    const DWORD flags = MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH;
    TRY(FlushFileBuffers(plan->file));
    handle_close(&plan->file);
    for (int attempt = 1; !MoveFileExW(plan->temporary, plan->target, flags); attempt++) {
        const DWORD cause = GetLastError();
        TRY(attempt < ATTEMPTS &&
            (cause == ERROR_SHARING_VIOLATION || cause == ERROR_ACCESS_DENIED));
        Sleep(PAUSE_MS);
    }
    plan->temporary = NULL;
    return true;
}

static void end_replacement(struct replacement *plan)
{
    handle_close(&plan->file);
    if (plan->temporary)
        DeleteFileW(plan->temporary);
    arena_release(&plan->arena);
}

bool file_replace(const char *path, const struct text *content, struct error *error)
{
    struct replacement plan = {0};
    const bool written = (begin_replacement(path, &plan) &&
                          handle_write_all(plan.file, content->bytes, content->length) &&
                          (!plan.temporary || move_into_place(&plan))) ||
                         fail_on_file(error, "write", path);
    end_replacement(&plan);
    return written;
}

bool file_check_writable(const char *path, struct error *error)
{
    struct replacement plan = {0};
    const bool writable = (begin_replacement(path, &plan) &&
                           (!plan.temporary || handle_write_all(plan.file, "\n", 1))) ||
                          fail_on_file(error, "write", path);
    end_replacement(&plan);
    return writable;
}

static DWORD attributes_of(const char *path)
{
    struct arena scratch = {0};
    const DWORD attributes = GetFileAttributesW(wide_path(&scratch, path));
    arena_release(&scratch);
    return attributes;
}

bool file_exists(const char *path)
{
    return attributes_of(path) != INVALID_FILE_ATTRIBUTES;
}

bool file_is_folder(const char *path)
{
    const DWORD attributes = attributes_of(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
}

bool file_remove(const char *path)
{
    struct arena scratch = {0};
    const wchar_t *wide = wide_path(&scratch, path);
    const bool removed = DeleteFileW(wide) || RemoveDirectoryW(wide);
    arena_release(&scratch);
    return removed;
}
