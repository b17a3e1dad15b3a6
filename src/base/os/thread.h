#pragma once

#include "base/error.h"

struct thread;

MUST_CHECK bool thread_start(void (*function)(void *), void *argument, struct thread **thread,
                             struct error *error);
void thread_join(struct thread *thread);
void thread_yield(void);

/* A counting semaphore. */
struct gate;

MUST_CHECK bool gate_create(struct gate **gate, struct error *error);
void gate_destroy(struct gate *gate);
void gate_open(struct gate *gate);
void gate_wait(struct gate *gate);
