/* A pipe to a child. Unlike an anonymous one it can be waited on, so the parent need not poll
 * while the child measures. Failures leave their cause in GetLastError. */
#pragma once

#include "base/os/win32/system.h"
#include "base/text.h"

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
