/* Named pipes with overlapped reads. */
#include "base/os/win32/system.h"

#include <inttypes.h>

#include "base/os/clock.h"
#include "base/string.h"

bool pipe_create(struct pipe *pipe, size_t room, HANDLE *inheritable_end)
{
    pipe->transfer.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (!pipe->transfer.hEvent)
        return false;

    char name[64];
    string_format(name, sizeof name, "\\\\.\\pipe\\cllatency-%016" PRIx64, clock_nonce());

    /* With a single instance, either the end opened below is connected or its opening fails. */
    pipe->handle = handle_or_null(CreateNamedPipeA(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, (DWORD)(room + sizeof pipe->chunk),
        2 * sizeof pipe->chunk, 0, NULL));
    if (!pipe->handle)
        return false;

    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    *inheritable_end = handle_or_null(
        CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, &inherited, OPEN_EXISTING, 0, NULL));
    return *inheritable_end != NULL;
}

static MUST_CHECK bool send_with(HANDLE pipe, OVERLAPPED *transfer, const void *bytes,
                                 size_t length)
{
    if (!WriteFile(pipe, bytes, (DWORD)length, NULL, transfer) &&
        GetLastError() != ERROR_IO_PENDING)
        return false;

    const DWORD patience_ms = 10000;
    if (WaitForSingleObject(transfer->hEvent, patience_ms) != WAIT_OBJECT_0)
        CancelIoEx(pipe, transfer);

    DWORD sent = 0;
    return GetOverlappedResult(pipe, transfer, &sent, TRUE) && sent == length;
}

/* With a transfer of its own, since a read may be under way. */
bool pipe_send(struct pipe *pipe, const void *bytes, size_t length)
{
    OVERLAPPED transfer = {.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL)};
    if (!transfer.hEvent)
        return false;

    const bool sent = send_with(pipe->handle, &transfer, bytes, length);
    handle_close(&transfer.hEvent);
    return sent;
}

HANDLE pipe_await(struct pipe *pipe)
{
    if (pipe->handle && !pipe->is_reading)
        pipe->is_reading =
            ReadFile(pipe->handle, pipe->chunk, sizeof pipe->chunk, NULL, &pipe->transfer) ||
            GetLastError() == ERROR_IO_PENDING;

    if (!pipe->is_reading)
        pipe_close(pipe);
    return pipe->transfer.hEvent;
}

bool pipe_take(struct pipe *pipe, struct text *content)
{
    if (!pipe->is_reading)
        return false;

    DWORD length = 0;
    const bool has_come = GetOverlappedResult(pipe->handle, &pipe->transfer, &length, FALSE);
    if (!has_come && GetLastError() == ERROR_IO_INCOMPLETE)
        return false;

    pipe->is_reading = false;
    if (has_come)
        text_add_bytes(content, pipe->chunk, length);
    else
        pipe_close(pipe);
    return true;
}

void pipe_close(struct pipe *pipe)
{
    /* The system may write to the chunk until a cancelled read has really ended. */
    DWORD unused = 0;
    if (pipe->is_reading && CancelIo(pipe->handle))
        GetOverlappedResult(pipe->handle, &pipe->transfer, &unused, TRUE);
    pipe->is_reading = false;

    handle_close(&pipe->handle);
    handle_close(&pipe->transfer.hEvent);
}
