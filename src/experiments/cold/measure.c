/* Times the context, the build and two launches, in a fresh process. */
#include "experiments/measure.h"

static MUST_CHECK bool time_context(struct bench *bench, cl_command_queue *queue)
{
    struct measurement *out;
    TRY(open_result(bench, &out, 1, "cold.context"));
    TRY(bench_step(bench, "creating a context"));

    const int64_t begin_ns = clock_now_ns();
    TRY(bench_connect(bench));
    TRY(bench_queue(bench, PROFILING_QUEUE, queue));
    add_sample(out, (double)(clock_now_ns() - begin_ns));
    return true;
}

static MUST_CHECK bool time_build(struct bench *bench, const char *cache, uint64_t nonce,
                                  struct copy *copy)
{
    struct measurement *out;
    TRY(open_result(bench, &out, 1, "cold.%s.build", cache));
    TRY(bench_step(bench, "building the copy kernel"));

    const int64_t begin_ns = clock_now_ns();
    TRY(copy_build(bench, nonce, copy));
    add_sample(out, (double)(clock_now_ns() - begin_ns));
    return true;
}

static MUST_CHECK bool time_first_launches(struct bench *bench, const char *cache,
                                           cl_command_queue queue, struct copy *copy)
{
    struct measurement *launches[2];
    struct command_table *table;
    TRY(open_result(bench, &launches[0], 1, "cold.%s.first_launch", cache));
    TRY(open_result(bench, &launches[1], 1, "cold.%s.second_launch", cache));
    TRY(open_table(bench, &table, cache, "copy", COUNT_OF(launches)));

    TRY(bench_step(bench, "the first launches"));
    TRY(copy_attach_buffers(bench, queue, copy, count_of(bench, "cold.items"),
                            count_of(bench, "cold.group_size")));
    for (size_t i = 0; i < COUNT_OF(launches); i++) {
        TRY(kernel_record(bench, queue, &copy->kernel));
        TRY(copy_verify(bench, queue, copy));
        add_sample(launches[i], round_trip_ns(&bench->commands[i].row));
    }
    return commands_collect(bench, 0, table);
}

static MUST_CHECK bool measure(struct bench *bench)
{
    /* Every second process defeats the kernel cache, until there are enough of those. */
    const size_t process = bench->job->process;
    const bool is_uncached = process % 2 == 1 && process / 2 < cold_uncached_processes(bench->job);
    const char *cache = is_uncached ? "uncached" : "cached";

    cl_command_queue queue;
    struct copy copy;
    TRY(time_context(bench, &queue));
    TRY(time_build(bench, cache, is_uncached ? clock_nonce() | 1 : 0, &copy));
    return time_first_launches(bench, cache, queue, &copy);
}

const struct experiment_method cold_method = {measure};
