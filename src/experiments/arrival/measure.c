/* The kernel's first act is a write to host memory, which the host watches. That takes no stamps,
 * and means the same on every vendor's device. */
#include "experiments/measure.h"

#include "device/kernel.h"

#define PATIENCE_NS (5 * NS_PER_S)
enum { PLAIN_FOR_EACH_PROFILED = 4 };

struct arrival {
    struct flag flag;
    cl_command_queue plain_queue;
    cl_command_queue profiling_queue;
    struct measurement *seen;
    struct measurement *enqueue;
    struct measurement *seen_to_finish;
    struct measurement *seen_profiled;
};

/* The launches become the bench's commands, the warm-up first. */
static MUST_CHECK bool run_block(struct bench *bench, const struct arrival *arrival, bool profiles,
                                 size_t launches)
{
    cl_command_queue queue = profiles ? arrival->profiling_queue : arrival->plain_queue;
    TRY(between_blocks(bench));

    for (size_t i = 0; i < warm_up_launches(bench) + launches; i++) {
        struct command *command = command_next(bench);
        TRY(flag_launch(bench, queue, &arrival->flag, PATIENCE_NS, &command->row,
                        profiles ? &command->event : NULL));
        if (!command->row.host_seen)
            return FAIL(bench->error, ERROR_DRIVER, "the kernel's write was not seen within 5 s");
    }
    return true;
}

static MUST_CHECK bool time_plain(struct bench *bench, const struct arrival *arrival,
                                  size_t samples)
{
    TRY(bench_step(bench, "timing launches"));
    for (size_t done = 0; done < samples; done += BLOCK_LAUNCHES) {
        TRY(run_block(bench, arrival, false, at_most(samples - done, BLOCK_LAUNCHES)));

        for (size_t i = warm_up_launches(bench); i < bench->command_count; i++) {
            const struct command_row *row = &bench->commands[i].row;
            add_sample(arrival->seen, (double)(row->host_seen - row->host_begin));
            add_sample(arrival->enqueue, (double)(row->host_enqueued - row->host_begin));
            add_sample(arrival->seen_to_finish, (double)(row->host_done - row->host_seen));
        }
        TRY(commands_release(bench, bench->error));
    }
    return true;
}

/* The audit holds these stamps against the write. */
static MUST_CHECK bool time_profiled(struct bench *bench, const struct arrival *arrival,
                                     size_t samples)
{
    struct command_table *table;
    TRY(open_table(bench, &table, "", "arrive", samples));

    TRY(bench_step(bench, "timing profiled launches"));
    for (size_t done = 0; done < samples; done += BLOCK_LAUNCHES) {
        TRY(run_block(bench, arrival, true, at_most(samples - done, BLOCK_LAUNCHES)));

        for (size_t i = warm_up_launches(bench); i < bench->command_count; i++) {
            const struct command_row *row = &bench->commands[i].row;
            add_sample(arrival->seen_profiled, (double)(row->host_seen - row->host_begin));
        }
        TRY(commands_collect(bench, warm_up_launches(bench), table));
    }
    return true;
}

static MUST_CHECK bool measure(struct bench *bench)
{
    const char *memory = bench->job->profile.host_memory.kind;
    if (!memory)
        return true;

    const size_t samples = count_of(bench, "arrival.samples");
    const size_t profiled = 1 + (samples - 1) / PLAIN_FOR_EACH_PROFILED;
    struct arrival arrival;
    TRY(open_result(bench, &arrival.seen, samples, "arrival.seen"));
    TRY(open_result(bench, &arrival.enqueue, samples, "arrival.enqueue"));
    TRY(open_result(bench, &arrival.seen_to_finish, samples, "arrival.seen_to_finish"));
    TRY(open_result(bench, &arrival.seen_profiled, profiled, "arrival.seen_profiled"));
    observe_text(bench, "", HOST_MEMORY_KEY, memory);

    TRY(bench_step(bench, "creating queues"));
    TRY(bench_queue(bench, PLAIN_QUEUE, &arrival.plain_queue));
    TRY(bench_queue(bench, PROFILING_QUEUE, &arrival.profiling_queue));
    TRY(flag_create(bench, memory, arrival.plain_queue, &arrival.flag));

    TRY(time_plain(bench, &arrival, samples));
    return time_profiled(bench, &arrival, profiled);
}

const struct experiment_method arrival_method = {measure};
