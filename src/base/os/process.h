/* This process: its environment, its libraries, its threads, and what it uses of the machine. A
 * figure that cannot be told is NaN. */
#pragma once

#include "base/arena.h"

/* A variable's value, in UTF-8 on Windows too, or NULL. */
const char *environment_get(struct arena *arena, const char *name);

typedef void (*any_function)(void);

/* The shared library that holds `address`, with links resolved, or NULL. */
const char *library_path(struct arena *arena, const void *address);

/* A function of the OpenCL loader that an old loader may lack, or NULL. */
any_function library_opencl_function(const char *name);

struct thread;

MUST_CHECK bool thread_start(void (*function)(void *), void *argument, struct thread **thread,
                             struct error *error);
void thread_join(struct thread *thread);
void thread_yield(void);

/* A counting semaphore. */
struct semaphore;

MUST_CHECK bool semaphore_create(struct semaphore **semaphore, struct error *error);
void semaphore_destroy(struct semaphore *semaphore);
void semaphore_post(struct semaphore *semaphore);
void semaphore_wait(struct semaphore *semaphore);

/* The CPU time of all of this process's threads, and the step of that clock. Reading it takes some
 * microseconds for each thread. */
double usage_cpu_ns(void);
double usage_cpu_step_ns(void);

/* The busy time of all CPUs, less that of this process and of its children that have ended. Only
 * differences have a meaning, and only over some tenths of a second. */
double usage_others_cpu_ns(void);

double usage_resident_bytes(void);
