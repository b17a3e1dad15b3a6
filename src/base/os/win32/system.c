/* Wide text, error messages and handles. */
#include "base/os/win32/system.h"

#include <string.h>
#include <wchar.h>

#include "base/string.h"

enum { LONGEST_PATH = 32768 };

const wchar_t *wide_from_utf8(struct arena *arena, const char *string)
{
    const int size = MultiByteToWideChar(CP_UTF8, 0, string, -1, NULL, 0);
    wchar_t *wide = arena_alloc(arena, (size_t)size + 1, sizeof *wide);
    if (!wide || !MultiByteToWideChar(CP_UTF8, 0, string, -1, wide, size))
        return L"";
    return wide;
}

const char *utf8_from_wide(struct arena *arena, const wchar_t *string)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, string, -1, NULL, 0, NULL, NULL);
    char *bytes = arena_alloc(arena, (size_t)size + 1, 1);
    if (!bytes || !WideCharToMultiByte(CP_UTF8, 0, string, -1, bytes, size, NULL, NULL))
        return "";
    return bytes;
}

const wchar_t *wide_path(struct arena *arena, const char *path)
{
    wchar_t *full = arena_alloc(arena, LONGEST_PATH, sizeof *full);
    if (!full)
        return L"";

    const DWORD length = GetFullPathNameW(wide_from_utf8(arena, path), LONGEST_PATH, full, NULL);
    if (length == 0 || length >= LONGEST_PATH)
        return L"";

    /* CreateDirectoryW keeps room for a short name, so its limit is the lowest. */
    const DWORD plain_limit = MAX_PATH - 12;
    if (length < plain_limit || wcsncmp(full, L"\\\\?\\", 4) == 0)
        return full;

    const char *plain = utf8_from_wide(arena, full);
    if (string_starts_with(plain, "\\\\"))
        return wide_from_utf8(arena, arena_format(arena, "\\\\?\\UNC%s", plain + 1));
    return wide_from_utf8(arena, arena_format(arena, "\\\\?\\%s", plain));
}

const char *module_path(struct arena *arena, HMODULE module)
{
    wchar_t *wide = arena_alloc(arena, LONGEST_PATH, sizeof *wide);
    const DWORD length = wide ? GetModuleFileNameW(module, wide, LONGEST_PATH) : 0;

    return length > 0 && length < LONGEST_PATH ? utf8_from_wide(arena, wide) : NULL;
}

any_function module_function(HMODULE module, const char *name)
{
    return module ? (any_function)GetProcAddress(module, name) : NULL;
}

const char *wine_version(void)
{
    typedef const char *(*version_getter)(void);
    const version_getter get_version =
        (version_getter)module_function(GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
    return get_version ? get_version() : NULL;
}

struct system_message system_message(DWORD code)
{
    struct system_message message;
    wchar_t wide[sizeof message.text / 3];
    const DWORD flags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    DWORD length = FormatMessageW(flags, NULL, code, 0, wide, COUNT_OF(wide), NULL);
    while (length > 0 && wcschr(L" .\r\n", wide[length - 1]))
        wide[--length] = L'\0';

    if (length == 0 ||
        !WideCharToMultiByte(CP_UTF8, 0, wide, -1, message.text, sizeof message.text, NULL, NULL))
        string_format(message.text, sizeof message.text, "Windows error %lu", code);
    return message;
}

bool fail_with_last_error(struct error *error, enum error_kind kind, const char *action,
                          const char *subject)
{
    const struct system_message cause = system_message(GetLastError());
    return FAIL(error, kind, "cannot %s %s: %s", action, subject, cause.text);
}

HANDLE handle_open(const wchar_t *path, DWORD access, DWORD disposition, DWORD flags)
{
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
    return handle_or_null(CreateFileW(path, access, sharing, NULL, disposition, flags, NULL));
}

bool handle_delete_on_close(HANDLE file, bool deletes)
{
    FILE_DISPOSITION_INFO disposition = {deletes};
    return SetFileInformationByHandle(file, FileDispositionInfo, &disposition, sizeof disposition);
}

HANDLE handle_or_null(HANDLE handle)
{
    return handle == INVALID_HANDLE_VALUE ? NULL : handle; /* NOLINT(performance-no-int-to-ptr) */
}

void handle_close(HANDLE *handle)
{
    const DWORD cause = GetLastError();
    if (handle_or_null(*handle))
        CloseHandle(*handle);
    *handle = NULL;
    SetLastError(cause);
}

bool handle_write_all(HANDLE handle, const char *bytes, size_t length)
{
    const size_t most = (size_t)1 << 24;
    for (size_t done = 0; done < length;) {
        DWORD written = 0;
        if (!WriteFile(handle, bytes + done, (DWORD)min(length - done, most), &written, NULL))
            return false;
        done += written;
    }
    return true;
}
