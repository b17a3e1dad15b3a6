#include "experiments/probes.h"

#include <math.h>

#include "base/quantile.h"
#include "base/string.h"
#include "device/copy.h"
#include "experiments/experiment.h"

struct trial {
    cl_command_queue queue;
    const struct kernel *kernel;
    bool with_event;
    const struct copy *read_back;
};

static MUST_CHECK bool time_once(struct bench *bench, const struct trial *trial, double *elapsed_ns)
{
    const int64_t begin_ns = clock_now_ns();
    TRY(kernel_time(bench, trial->queue, trial->kernel,
                    trial->with_event ? &command_next(bench)->event : NULL, elapsed_ns));
    TRY(!trial->read_back || copy_verify(bench, trial->queue, trial->read_back));
    *elapsed_ns = (double)(clock_now_ns() - begin_ns);
    return commands_release(bench, bench->error);
}

/* After one untimed launch; fewer of them where each takes long. */
static MUST_CHECK bool typical_time(struct bench *bench, const struct trial *trial,
                                    double *median_ns)
{
    double times_ns[9];
    TRY(time_once(bench, trial, &times_ns[0]));
    size_t count = 0;
    double spent_ns = 0;
    while (count < COUNT_OF(times_ns) && (count < 3 || spent_ns < 20 * NS_PER_MS)) {
        TRY(time_once(bench, trial, &times_ns[count]));
        spent_ns += times_ns[count++];
    }
    *median_ns = median_in_place(times_ns, count);
    return true;
}

bool probe_speed(struct bench *bench)
{
    struct speed_profile *speed = &bench->job->profile.speed;
    struct kernel kernel;
    struct trial plain = {.kernel = &kernel};
    struct trial profiled = {.kernel = &kernel, .with_event = true};
    TRY(kernel_create_empty(bench, &kernel) && bench_step(bench, "timing launches"));
    TRY(bench_queue(bench, (struct queue_kind){0}, &plain.queue) &&
        typical_time(bench, &plain, &speed->launch_ns));
    return bench_queue(bench, (struct queue_kind){.profiling = true}, &profiled.queue) &&
           typical_time(bench, &profiled, &speed->profiled_launch_ns);
}

static MUST_CHECK bool prepare_copy(struct bench *bench, size_t items, size_t group_size,
                                    struct copy *copy, struct trial *trial)
{
    *trial = (struct trial){.kernel = &copy->kernel, .with_event = true, .read_back = copy};
    TRY(bench_step(bench, "building the copy kernel") && copy_build(bench, 0, copy));
    TRY(bench_step(bench, "timing launches") &&
        bench_queue(bench, (struct queue_kind){.profiling = true}, &trial->queue));
    return copy_attach_buffers(bench, trial->queue, copy, items, group_size);
}

bool probe_copy(struct bench *bench)
{
    struct copy copy;
    struct trial trial;
    TRY(prepare_copy(bench, count_of(bench, "launch.items"), count_of(bench, "launch.group_size"),
                     &copy, &trial));
    return typical_time(bench, &trial, &bench->job->profile.speed.copy_ns);
}

bool probe_cache(struct bench *bench)
{
    struct copy copy;
    struct trial trial;
    double ignored_ns = 0;
    TRY(prepare_copy(bench, count_of(bench, "cold.items"), count_of(bench, "cold.group_size"),
                     &copy, &trial));
    return time_once(bench, &trial, &ignored_ns);
}

static MUST_CHECK bool find_group_cost(struct bench *bench, cl_command_queue queue,
                                       struct speed_profile *speed)
{
    enum { MOST_GROUPS = 262144, GROWTH = 8 };
    struct kernel kernel;
    const struct trial trial = {.queue = queue, .kernel = &kernel};
    TRY(kernel_create_empty(bench, &kernel) && bench_step(bench, "timing groups"));
    const double launch_ns = fmax(speed->launch_ns, 0);
    double extra_ns = 0;
    for (size_t groups = 1; groups <= MOST_GROUPS && extra_ns < fmax(300 * NS_PER_US, launch_ns);
         groups *= GROWTH) {
        double elapsed_ns = 0;
        TRY(kernel_shape_at_most(bench, &kernel, groups, count_of(bench, "grid.group_size")) &&
            typical_time(bench, &trial, &elapsed_ns));
        extra_ns = fmax(0, elapsed_ns - launch_ns);
        speed->group_ns = extra_ns / (double)groups;
    }
    return true;
}

static MUST_CHECK bool find_transfer_cost(struct bench *bench, cl_command_queue queue,
                                          struct speed_profile *speed)
{
    enum { BYTES = 1 << 20 };
    cl_mem buffer = NULL;
    void *memory = arena_alloc(bench->arena, BYTES, 1);
    TRY(arena_check(bench->arena, bench->error) && bench_step(bench, "timing transfers") &&
        bench_buffer(bench, BYTES, memory, &buffer));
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
    struct speed_profile *speed = &bench->job->profile.speed;
    cl_command_queue queue = NULL;
    TRY(bench_step(bench, "creating a queue") &&
        bench_queue(bench, (struct queue_kind){0}, &queue));
    return find_group_cost(bench, queue, speed) && find_transfer_cost(bench, queue, speed);
}
