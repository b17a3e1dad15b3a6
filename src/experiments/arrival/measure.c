/* The kernel's first act is a write to host memory, which the host watches. That takes no stamps,
 * and means the same on every vendor's device. */
#include "experiments/measure.h"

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

static void add_samples(const struct arrival *arrival, const struct command_row *row, bool profiles)
{
    const double seen_ns = (double)(row->host_seen - row->host_begin);
    if (profiles) {
        add_sample(arrival->seen_profiled, seen_ns);
        return;
    }

    add_sample(arrival->seen, seen_ns);
    add_sample(arrival->enqueue, (double)(row->host_enqueued - row->host_begin));
    add_sample(arrival->seen_to_finish, (double)(row->host_done - row->host_seen));
}

/* With a table the launches are profiled, and the audit holds their stamps against the write. */
static MUST_CHECK bool time_block(struct bench *bench, struct arrival *arrival, size_t launches,
                                  struct command_table *table)
{
    cl_command_queue queue = table ? arrival->profiling_queue : arrival->plain_queue;
    const size_t unkept = warm_up_launches(bench);
    TRY(between_blocks(bench));

    for (size_t i = 0; i < unkept + launches; i++) {
        struct command *command = command_next(bench);
        TRY(flag_launch(bench, queue, &arrival->flag, PATIENCE_NS, &command->row,
                        table ? &command->event : NULL));
        if (!command->row.host_seen)
            return FAIL(bench->error, ERROR_DRIVER, "the kernel's write was not seen within 5 s");
    }

    for (size_t i = unkept; i < bench->command_count; i++)
        add_samples(arrival, &bench->commands[i].row, table != NULL);
    return commands_collect(bench, unkept, table);
}

static MUST_CHECK bool time_blocks(struct bench *bench, struct arrival *arrival, size_t samples,
                                   struct command_table *table)
{
    TRY(bench_step(bench, "timing %slaunches", table ? "profiled " : ""));
    for (size_t done = 0; done < samples; done += BLOCK_LAUNCHES)
        TRY(time_block(bench, arrival, at_most(samples - done, BLOCK_LAUNCHES), table));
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

    TRY(open_queues(bench, &arrival.plain_queue, &arrival.profiling_queue));
    TRY(flag_create(bench, memory, "arrive", arrival.plain_queue, &arrival.flag));

    TRY(time_blocks(bench, &arrival, samples, NULL));

    struct command_table *table;
    TRY(open_table(bench, &table, "", "arrive", profiled));
    return time_blocks(bench, &arrival, profiled, table);
}

const struct experiment_method arrival_method = {measure};
