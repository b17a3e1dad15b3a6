#include "device/flag.h"

#include "device/host_memory.h"
#include "kernel_sources.h"

enum { CACHE_LINE_BYTES = 64 };

bool flag_create(struct bench *bench, const char *memory, cl_command_queue queue, struct flag *flag)
{
    struct host_memory *allocation;
    TRY(bench_step(bench, "allocating host memory"));
    TRY(host_memory_create(bench, memory, queue, CACHE_LINE_BYTES, &allocation));
    flag->word = allocation->bytes;

    TRY(bench_step(bench, "building the arrival kernel"));
    TRY(kernel_create(bench, "arrive", ARRIVE_SOURCE, "", &flag->kernel));
    return host_memory_set_argument(allocation, flag->kernel.handle, bench->error);
}

/* When the flag went up, or 0. It never yields: on a busy host that would cost a time slice. */
static int64_t watch(const struct flag *flag, int64_t deadline_ns)
{
    while (*flag->word == 0)
        if (clock_now_ns() > deadline_ns)
            return 0;
    return clock_now_ns();
}

bool flag_launch(struct bench *bench, cl_command_queue queue, const struct flag *flag,
                 double patience_ns, struct command_row *row, cl_event *event)
{
    *flag->word = 0;

    row->host_begin = clock_now_ns();
    TRY(kernel_enqueue(bench, queue, &flag->kernel, event));
    row->host_enqueued = clock_now_ns();
    TRY(queue_flush(bench, queue));
    row->host_seen = watch(flag, row->host_enqueued + (int64_t)patience_ns);
    TRY(queue_finish_flushed(bench, queue));
    row->host_done = clock_now_ns();

    return bench_pulse(bench, row->host_done);
}
