/* The child's side of child.c. */
#include "base/os/child.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/os/win32/system.h"

static HANDLE channel;

/* Ctrl-Break reaches every process on the console. The parent decides when this one ends. */
static BOOL WINAPI ignore_break(DWORD event)
{
    return event == CTRL_BREAK_EVENT;
}

/* Off standard input, where neither the driver nor its helpers can touch it. */
static bool take_channel(void)
{
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    HANDLE self = GetCurrentProcess();
    if (GetFileType(input) != FILE_TYPE_PIPE ||
        !DuplicateHandle(self, input, self, &channel, 0, FALSE, DUPLICATE_SAME_ACCESS))
        return false;

    return freopen("NUL", "r", stdin) != NULL;
}

static bool read_exactly(void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        DWORD received = 0;
        if (!ReadFile(channel, (char *)bytes + done, (DWORD)(length - done), &received, NULL))
            return false;
        done += received;
    }
    return true;
}

bool parent_connect(struct text *request, struct error *error)
{
    uint64_t left = 0;
    if (!take_channel() || !read_exactly(&left, sizeof left))
        return FAIL(error, ERROR_USAGE, "no channel to a parent");
    SetConsoleCtrlHandler(ignore_break, TRUE);

    while (left > 0) {
        char chunk[4096];
        const size_t length = left < sizeof chunk ? (size_t)left : sizeof chunk;
        if (!read_exactly(chunk, length))
            return fail_with_last_error(error, ERROR_SYSTEM, "read", "the request");

        text_add_bytes(request, chunk, length);
        left -= length;
    }

    return text_check(request, error);
}

bool parent_send(const struct text *answer)
{
    return handle_write_all(channel, answer->bytes, answer->length);
}

bool parent_await_resume(void)
{
    char token = 0;
    return read_exactly(&token, sizeof token);
}

_Noreturn void parent_leave(int status)
{
    /* _Exit alone would still run every DLL's clean-up. */
    TerminateProcess(GetCurrentProcess(), (UINT)status);
    _Exit(status);
}
