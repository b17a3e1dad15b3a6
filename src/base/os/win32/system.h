/* The Windows header, and the ways between its text and the UTF-8 used everywhere else. */
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#undef ERROR_CANCELLED /* base/error.h has its own. */

#include "base/arena.h"
#include "base/os/library.h"

/* These give an empty string when memory runs out. */
const wchar_t *wide_from_utf8(struct arena *arena, const char *string);
const char *utf8_from_wide(struct arena *arena, const wchar_t *string);

/* An absolute path that may be longer than MAX_PATH. Empty, so that its use fails, if invalid. */
const wchar_t *wide_path(struct arena *arena, const char *path);

/* The file of a loaded module, or of the program for NULL. NULL if it cannot be told. */
const char *module_path(struct arena *arena, HMODULE module);

/* NULL if the module is NULL or lacks the function. */
any_function module_function(HMODULE module, const char *name);

/* NULL on Windows itself. */
const char *wine_version(void);

struct system_message {
    char text[512];
};

struct system_message system_message(DWORD code);

/* Sets "cannot ACTION SUBJECT: " and the words for GetLastError, and returns false. */
MUST_CHECK bool fail_with_last_error(struct error *error, enum error_kind kind, const char *action,
                                     const char *subject);

/* The same for a file: of a folder, Windows would say only that access is denied. */
MUST_CHECK bool fail_on_file(struct error *error, const char *action, const char *path);

/* CreateFileW, shared with everybody. NULL on failure. */
HANDLE handle_open(const wchar_t *path, DWORD access, DWORD disposition, DWORD flags);

/* The file then goes with its handle, however this process ends. It needs DELETE access. */
bool handle_delete_on_close(HANDLE file, bool deletes);

/* For handles whose closing can lose nothing. Takes both kinds of invalid handle, leaves NULL,
 * and keeps GetLastError as it was. */
void handle_close(HANDLE *handle);

/* Windows has two values for "no handle". This makes NULL of both. */
HANDLE handle_or_null(HANDLE handle);
bool handle_write_all(HANDLE handle, const char *bytes, size_t length);
