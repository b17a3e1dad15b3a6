/* A child process that gets a request, answers on a channel of its own, has all that it prints
 * captured, and cannot outlive its parent. */
#pragma once

#include <stdint.h>

#include "base/list.h"
#include "base/text.h"

struct child;

/* A process that is stuck inside a kernel driver cannot be killed, so the wait for it ends. */
#define KILL_PATIENCE_NS INT64_C(5000000000)

struct child_ending {
    bool succeeded;
    char description[128]; /* "exited with status 8", "crashed with SIGSEGV ..." */
};

/* `environment` changes this process's own: "NAME=VALUE" sets and "NAME=" unsets, the last wins. */
MUST_CHECK bool child_start(const char *program, const struct strings *environment,
                            const struct text *request, struct child **child, struct error *error);

/* Waits up to `wait_ns` and appends what came. False once the child has ended and all is read. */
bool child_receive(struct child *child, int64_t wait_ns, struct text *answer, struct text *printed);

/* Call child_hold once the child has said that it is pausing. Then none of its threads runs until
 * child_resume. */
void child_hold(struct child *child);
void child_resume(struct child *child);

/* Gives the child `grace_ns` to end, kills what is left of it, and frees the handle. */
struct child_ending child_finish(struct child *child, int64_t grace_ns);

/* The child's side. False if this process was not started by child_start. */
MUST_CHECK bool parent_connect(struct text *request, struct error *error);
bool parent_send(const struct text *answer);

/* Pauses until the parent calls child_resume. False if it is gone. */
bool parent_await_resume(void);

/* Ends this process without its exit handlers: a driver's cost time, and may crash or hang. */
_Noreturn void parent_leave(int status);
