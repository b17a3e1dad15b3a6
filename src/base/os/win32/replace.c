/* Writes a file whole or not at all. The static functions leave a failure in GetLastError. */
#include "base/os/file.h"

#include <inttypes.h>

#include "base/os/clock.h"
#include "base/os/win32/system.h"

struct replacement {
    struct arena arena;
    const wchar_t *target;
    const wchar_t *temporary; /* NULL where the target is a stream. */
    HANDLE file;              /* The temporary file, or else the stream. */
};

static bool create_temporary(struct replacement *plan, const char *target)
{
    struct arena *arena = &plan->arena;
    const char *name = arena_format(arena, ".cllatency-%016" PRIx64, clock_nonce());
    const wchar_t *temporary = wide_path(arena, path_join(arena, path_folder(arena, target), name));
    plan->file = handle_open(temporary, GENERIC_WRITE | DELETE, CREATE_NEW, 0);
    if (!plan->file)
        return false;

    plan->temporary = temporary;
    return handle_delete_on_close(plan->file, true);
}

static bool begin_replacement(const char *path, struct replacement *plan)
{
    plan->target = wide_path(&plan->arena, path);
    plan->file = handle_open(plan->target, GENERIC_WRITE, OPEN_EXISTING, 0);
    if (!plan->file && (GetLastError() != ERROR_FILE_NOT_FOUND || !*plan->target))
        return false;
    if (plan->file && GetFileType(plan->file) != FILE_TYPE_DISK)
        return true;
    handle_close(&plan->file);

    /* Renaming over a link would replace the link, not the report that it points to. */
    const char *target = path_follow_links(&plan->arena, path);
    plan->target = wide_path(&plan->arena, target);
    return create_temporary(plan, target);
}

/* As far as it can be done: FAT has neither, and only an administrator may give a file away. */
static void copy_owner_and_rights(struct replacement *plan)
{
    const SECURITY_INFORMATION owner = OWNER_SECURITY_INFORMATION | GROUP_SECURITY_INFORMATION;
    const SECURITY_INFORMATION both = owner | DACL_SECURITY_INFORMATION;
    DWORD size = 0;
    GetFileSecurityW(plan->target, both, NULL, 0, &size);
    void *security = arena_alloc(&plan->arena, size, 1);
    if (!security || !GetFileSecurityW(plan->target, both, security, size, &size))
        return;

    if (!SetFileSecurityW(plan->temporary, both, security))
        SetFileSecurityW(plan->temporary, DACL_SECURITY_INFORMATION, security);
}

static bool move_into_place(struct replacement *plan)
{
    if (!FlushFileBuffers(plan->file) || !handle_delete_on_close(plan->file, false))
        return false;
    handle_close(&plan->file);
    copy_owner_and_rights(plan);

    /* Virus scanners and indexers hold a new file open for a moment. */
    enum { ATTEMPTS = 20, PAUSE_MS = 50 };
    const DWORD flags = MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH;
    for (int attempt = 1; !MoveFileExW(plan->temporary, plan->target, flags); attempt++) {
        const DWORD cause = GetLastError();
        const bool is_held = cause == ERROR_SHARING_VIOLATION || cause == ERROR_ACCESS_DENIED;
        if (!is_held || attempt == ATTEMPTS)
            return false;
        Sleep(PAUSE_MS);
    }
    plan->temporary = NULL;
    return true;
}

static MUST_CHECK bool end_replacement(struct replacement *plan, bool succeeded, const char *path,
                                       struct error *error)
{
    if (!succeeded)
        succeeded = fail_on_file(error, "write", path);
    handle_close(&plan->file);
    if (plan->temporary)
        DeleteFileW(plan->temporary);
    arena_release(&plan->arena);
    return succeeded;
}

bool file_replace(const char *path, const struct text *content, struct error *error)
{
    struct replacement plan = {0};
    bool written = begin_replacement(path, &plan) &&
                   handle_write_all(plan.file, content->bytes, content->length);
    if (written && plan.temporary)
        written = move_into_place(&plan);
    return end_replacement(&plan, written, path, error);
}

bool file_check_writable(const char *path, struct error *error)
{
    if (file_kind(path) == FILE_STREAM)
        return true;

    struct replacement plan = {0};
    bool writable = begin_replacement(path, &plan);
    if (writable && plan.temporary)
        writable = handle_write_all(plan.file, "\n", 1);
    return end_replacement(&plan, writable, path, error);
}

/* The folders of a user's profile are private already. */
bool file_create_private(const char *path, const struct text *content, struct error *error)
{
    return file_replace(path, content, error);
}
