/* What the files for Windows share: its header, conversions between its text and the UTF-8 used
 * everywhere else, its errors, handles and pipes. */
#pragma once

#define WIN32_LEAN_AND_MEAN
#include <windows.h>
#undef ERROR_CANCELLED /* base/error.h has its own. */

#include "base/list.h"
#include "base/os/process.h"
#include "base/text.h"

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

/* This process's variables with `changes` applied ("NAME=" unsets), for CreateProcessW.
 * NULL without memory. */
wchar_t *environment_block_with(struct arena *arena, const struct strings *changes);

/* A pipe to a child. Unlike an anonymous one it can be waited on, so the parent need not poll while
 * the child measures. Failures leave their cause in GetLastError. */
struct pipe {
    HANDLE handle; /* NULL once closed. */
    OVERLAPPED transfer;
    bool is_reading;
    char chunk[32 * 1024];
};

/* `pipe` starts zeroed, and must not move. `room` bytes can be sent before any is read. */
MUST_CHECK bool pipe_create(struct pipe *pipe, size_t room, HANDLE *inheritable_end);

/* For what fits the room. */
MUST_CHECK bool pipe_send(struct pipe *pipe, const void *bytes, size_t length);

/* An event that is set when pipe_take has something to do, or NULL if the pipe has ended. */
HANDLE pipe_await(struct pipe *pipe);

/* Appends what has come, without waiting. False if nothing had, not even the pipe's end. */
bool pipe_take(struct pipe *pipe, struct text *content);

void pipe_close(struct pipe *pipe);
