#include "base/os/thread.h"

#include <limits.h>
#include <stdlib.h>

#include "base/os/win32/system.h"

struct thread {
    HANDLE handle;
    void (*function)(void *);
    void *argument;
};

/* A gate is the semaphore's handle itself. */

static DWORD WINAPI run_thread(void *started)
{
    const struct thread *thread = started;
    thread->function(thread->argument);
    return 0;
}

bool thread_start(void (*function)(void *), void *argument, struct thread **thread,
                  struct error *error)
{
    *thread = malloc(sizeof **thread);
    if (!*thread)
        return FAIL_MEMORY(error);

    **thread = (struct thread){.function = function, .argument = argument};
    (*thread)->handle = CreateThread(NULL, 0, run_thread, *thread, 0, NULL);
    if ((*thread)->handle)
        return true;

    IGNORE_FAILURE(fail_with_last_error(error, ERROR_SYSTEM, "start", "a thread"));
    free(*thread);
    *thread = NULL;
    return false;
}

void thread_join(struct thread *thread)
{
    if (WaitForSingleObject(thread->handle, INFINITE) != WAIT_OBJECT_0)
        return;

    handle_close(&thread->handle);
    free(thread);
}

void thread_yield(void)
{
    SwitchToThread();
}

bool gate_create(struct gate **gate, struct error *error)
{
    *gate = CreateSemaphoreW(NULL, 0, LONG_MAX, NULL);
    if (!*gate)
        return fail_with_last_error(error, ERROR_SYSTEM, "create", "a semaphore");
    return true;
}

void gate_destroy(struct gate *gate)
{
    if (gate)
        CloseHandle(gate);
}

void gate_open(struct gate *gate)
{
    ReleaseSemaphore(gate, 1, NULL);
}

void gate_wait(struct gate *gate)
{
    WaitForSingleObject(gate, INFINITE);
}
