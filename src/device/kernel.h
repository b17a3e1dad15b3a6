/* Building and launching kernels. The launch calls are inline: they sit in timed regions. */
#pragma once

#include "base/os/clock.h"
#include "device/commands.h"

struct kernel {
    cl_kernel handle;
    size_t items;
    size_t group_size;
};

/* A kernel of one item. A program is built once per bench, however many kernels it gives. */
MUST_CHECK bool kernel_create(struct bench *bench, const char *name, const char *source,
                              const char *options, struct kernel *kernel);
MUST_CHECK bool kernel_create_empty(struct bench *bench, struct kernel *kernel);

/* Unsupported if the device cannot run such groups; kernel_shape_at_most makes them smaller. */
MUST_CHECK bool kernel_shape(struct bench *bench, struct kernel *kernel, size_t groups,
                             size_t group_size);
MUST_CHECK bool kernel_shape_at_most(struct bench *bench, struct kernel *kernel, size_t groups,
                                     size_t group_size);

/* `after` and `event` may be NULL. */
static inline MUST_CHECK bool kernel_enqueue_after(struct bench *bench, cl_command_queue queue,
                                                   const struct kernel *kernel,
                                                   const cl_event *after, cl_event *event)
{
    return CL_CALL(bench->error, clEnqueueNDRangeKernel, queue, kernel->handle, 1, NULL,
                   &kernel->items, &kernel->group_size, after ? 1 : 0, after, event);
}

static inline MUST_CHECK bool kernel_enqueue(struct bench *bench, cl_command_queue queue,
                                             const struct kernel *kernel, cl_event *event)
{
    return kernel_enqueue_after(bench, queue, kernel, NULL, event);
}

/* One launch and the wait for it, by the host clock. */
static inline MUST_CHECK bool kernel_time(struct bench *bench, cl_command_queue queue,
                                          const struct kernel *kernel, cl_event *event,
                                          double *elapsed_ns)
{
    const int64_t begin_ns = clock_now_ns();
    TRY(kernel_enqueue(bench, queue, kernel, event));
    TRY(queue_finish(bench, queue));
    const int64_t done_ns = clock_now_ns();
    *elapsed_ns = (double)(done_ns - begin_ns);
    return bench_pulse(bench, done_ns);
}

/* The same with an event, kept as the bench's next command. */
static inline MUST_CHECK bool kernel_record(struct bench *bench, cl_command_queue queue,
                                            const struct kernel *kernel)
{
    struct command *command = command_next(bench);
    command->row.host_begin = clock_now_ns();
    TRY(kernel_enqueue(bench, queue, kernel, &command->event));
    command->row.host_enqueued = clock_now_ns();
    TRY(queue_finish(bench, queue));
    command->row.host_done = clock_now_ns();
    return bench_pulse(bench, command->row.host_done);
}

/* More where another worker has had the caches and the device in between. */
static inline size_t warm_up_launches(const struct bench *bench)
{
    return bench->job->takes_turns ? 20 : 3;
}

/* A few untimed launches. Drivers compile, allocate and wake up on the first of each shape. */
MUST_CHECK bool kernel_warm_up(struct bench *bench, cl_command_queue queue,
                               const struct kernel *kernel, bool with_events);
