#include "base/os/thread.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

struct thread {
    pthread_t handle;
    void (*function)(void *);
    void *argument;
};

struct gate {
    sem_t semaphore;
};

static void *run_thread(void *started)
{
    const struct thread *thread = started;
    thread->function(thread->argument);
    return NULL;
}

bool thread_start(void (*function)(void *), void *argument, struct thread **thread,
                  struct error *error)
{
    struct thread *started = malloc(sizeof *started);
    if (!started)
        return FAIL_MEMORY(error);
    *started = (struct thread){.function = function, .argument = argument};
    const int cause = pthread_create(&started->handle, NULL, run_thread, started);
    if (cause) {
        free(started);
        return FAIL(error, ERROR_SYSTEM, "cannot start a thread: %s", strerror(cause));
    }
    *thread = started;
    return true;
}

void thread_join(struct thread *thread)
{
    if (pthread_join(thread->handle, NULL) == 0)
        free(thread);
}

void thread_yield(void)
{
    sched_yield();
}

bool gate_create(struct gate **gate, struct error *error)
{
    struct gate *created = malloc(sizeof *created);
    if (!created || sem_init(&created->semaphore, 0, 0) != 0) {
        free(created);
        return FAIL_MEMORY(error);
    }
    *gate = created;
    return true;
}

void gate_destroy(struct gate *gate)
{
    if (gate)
        sem_destroy(&gate->semaphore);
    free(gate);
}

void gate_open(struct gate *gate)
{
    sem_post(&gate->semaphore);
}

void gate_wait(struct gate *gate)
{
    while (sem_wait(&gate->semaphore) != 0 && errno == EINTR)
        continue;
}
