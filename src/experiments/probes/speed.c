/* Measures rough costs, from which the plan is fitted to the time allowed. */
#include "experiments/probes/probes.h"

#include <math.h>

#include "base/quantile.h"
#include "experiments/measure.h"

struct trial {
    cl_command_queue queue;
    const struct kernel *kernel;
    bool with_event;
    const struct copy *read_back;
};

static MUST_CHECK bool time_once(struct bench *bench, const struct trial *trial, double *elapsed_ns)
{
    const int64_t begin_ns = clock_now_ns();
    TRY(kernel_time(bench, trial->queue, trial->kernel, event_if(bench, trial->with_event),
                    elapsed_ns));
    if (trial->read_back)
        TRY(copy_verify(bench, trial->queue, trial->read_back));
    *elapsed_ns = (double)(clock_now_ns() - begin_ns);

    return commands_release(bench, bench->error);
}

/* The first launch is not counted. Slow launches are timed three times, and quick ones nine. */
static MUST_CHECK bool median_time(struct bench *bench, const struct trial *trial,
                                   double *median_ns)
{
    double times_ns[9];
    TRY(time_once(bench, trial, &times_ns[0]));

    size_t count = 0;
    double spent_ns = 0;
    for (; count < COUNT_OF(times_ns) && (count < 3 || spent_ns < 20 * NS_PER_MS); count++) {
        TRY(time_once(bench, trial, &times_ns[count]));
        spent_ns += times_ns[count];
    }

    *median_ns = median_in_place(times_ns, count);
    return true;
}

bool probe_speed(struct bench *bench)
{
    struct speed_profile *speed = &bench->job->profile.speed;
    struct kernel kernel;
    TRY(kernel_create_empty(bench, &kernel));
    TRY(bench_step(bench, "timing launches"));

    struct trial plain = {.kernel = &kernel};
    TRY(bench_queue(bench, PLAIN_QUEUE, &plain.queue));
    TRY(median_time(bench, &plain, &speed->launch_ns));

    struct trial profiled = {.kernel = &kernel, .with_event = true};
    TRY(bench_queue(bench, PROFILING_QUEUE, &profiled.queue));
    return median_time(bench, &profiled, &speed->profiled_launch_ns);
}

static MUST_CHECK bool prepare_copy(struct bench *bench, const char *items_key,
                                    const char *size_key, struct copy *copy, struct trial *trial)
{
    *trial = (struct trial){.kernel = &copy->kernel, .with_event = true, .read_back = copy};
    TRY(bench_step(bench, "building the copy kernel"));
    TRY(copy_build(bench, 0, copy));

    TRY(bench_step(bench, "timing launches"));
    TRY(bench_queue(bench, PROFILING_QUEUE, &trial->queue));
    return copy_attach_buffers(bench, trial->queue, copy, count_of(bench, items_key),
                               count_of(bench, size_key));
}

bool probe_copy(struct bench *bench)
{
    struct copy copy;
    struct trial trial;
    TRY(prepare_copy(bench, "launch.items", "launch.group_size", &copy, &trial));
    return median_time(bench, &trial, &bench->job->profile.speed.copy_ns);
}

bool probe_cache(struct bench *bench)
{
    struct copy copy;
    struct trial trial;
    TRY(prepare_copy(bench, "cold.items", "cold.group_size", &copy, &trial));
    return time_once(bench, &trial, &(double){0});
}

/* The grid grows until its groups stand out from the launch. */
static MUST_CHECK bool find_group_cost(struct bench *bench, cl_command_queue queue,
                                       struct speed_profile *speed)
{
    enum { MOST_GROUPS = 262144, GROWTH = 8 };
    struct kernel kernel;
    TRY(kernel_create_empty(bench, &kernel));
    TRY(bench_step(bench, "timing groups"));

    const double launch_ns = fmax(speed->launch_ns, 0);
    double extra_ns = 0;
    for (size_t groups = 1; groups <= MOST_GROUPS && extra_ns < fmax(300 * NS_PER_US, launch_ns);
         groups *= GROWTH) {
        double elapsed_ns = 0;
        TRY(kernel_shape_at_most(bench, &kernel, groups, count_of(bench, "grid.group_size")));
        TRY(median_time(bench, &(struct trial){queue, &kernel}, &elapsed_ns));
        extra_ns = fmax(0, elapsed_ns - launch_ns);
        speed->group_ns = extra_ns / (double)groups;
    }
    return true;
}

static MUST_CHECK bool find_transfer_cost(struct bench *bench, cl_command_queue queue,
                                          struct speed_profile *speed)
{
    enum { BYTES = 1 << 20 };
    cl_mem buffer;
    void *memory = arena_alloc(bench->arena, BYTES, 1);
    TRY(arena_check(bench->arena, bench->error));
    TRY(bench_step(bench, "timing transfers"));
    TRY(bench_buffer(bench, BYTES, memory, &buffer));

    for (int i = 0; i < 3; i++) {
        const int64_t begin_ns = clock_now_ns();
        TRY(CL_CALL(bench->error, clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, BYTES, memory, 0,
                    NULL, NULL));
        speed->transfer_byte_ns =
            fmin(speed->transfer_byte_ns, (double)(clock_now_ns() - begin_ns) / BYTES);
    }
    return true;
}

bool probe_throughput(struct bench *bench)
{
    cl_command_queue queue;
    TRY(open_queue(bench, PLAIN_QUEUE, &queue));
    TRY(find_group_cost(bench, queue, &bench->job->profile.speed));
    return find_transfer_cost(bench, queue, &bench->job->profile.speed);
}

bool measure_stamped_run(struct bench *bench, const struct kernel *kernel, double *median_ns)
{
    enum { LAUNCHES = 25 };
    cl_command_queue queue;
    TRY(open_queue(bench, PROFILING_QUEUE, &queue));
    for (size_t i = 0; i < LAUNCHES; i++)
        TRY(kernel_record(bench, queue, kernel));

    struct command_table table = {0};
    TRY(commands_collect(bench, 0, &table));

    /* Faulty stamps would not fit into the host's wait. */
    struct numbers runs_ns = {0};
    FOR_EACH (const struct command_row, row, &table.rows) {
        const double run_ns = (double)(row->stamps[STAMP_END] - row->stamps[STAMP_START]);
        if (run_ns <= round_trip_ns(row))
            LIST_PUSH(bench->arena, &runs_ns, run_ns);
    }
    *median_ns = numbers_median(bench->arena, &runs_ns);
    return true;
}

bool probe_empty_run(struct bench *bench)
{
    struct delay delay;
    TRY(delay_create(bench, &delay));
    return measure_stamped_run(bench, &delay.kernel, &bench->job->profile.empty_run_ns);
}
