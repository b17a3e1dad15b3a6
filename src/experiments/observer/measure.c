/* Times the same launch with more and more profiling. The levels alternate block by block. */
#include "experiments/measure.h"

struct level {
    const char *id;
    struct queue_kind kind;
    bool events;
    cl_command_queue queue;
    struct measurement *out;
};

static MUST_CHECK bool run_block(struct bench *bench, const struct level *level,
                                 const struct kernel *kernel, size_t launches)
{
    TRY(begin_block(bench, level->queue, kernel, level->events));
    TRY(time_launches(bench, level->queue, kernel, level->events, launches, level->out));
    return commands_release(bench, bench->error);
}

static MUST_CHECK bool measure(struct bench *bench)
{
    struct level levels[] = {
        {"observer.plain", PLAIN_QUEUE},
        {"observer.profiling_queue", PROFILING_QUEUE},
        {"observer.profiling_events", PROFILING_QUEUE, .events = true},
    };
    const size_t samples = count_of(bench, "observer.samples");
    TRY(bench_step(bench, "creating queues"));
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        TRY(open_result(bench, &levels[i].out, samples, "%s", levels[i].id));
        TRY(bench_queue(bench, levels[i].kind, &levels[i].queue));
    }

    struct kernel kernel;
    TRY(create_chosen_kernel(bench, "observer.kernel", "observer.delay", levels[0].queue, &kernel));
    TRY(bench_step(bench, "timing launches"));
    for (size_t done = 0; done < samples; done += BLOCK_LAUNCHES) {
        const size_t launches = at_most(samples - done, BLOCK_LAUNCHES);
        for (size_t turn = 0; turn < COUNT_OF(levels); turn++)
            TRY(run_block(bench, &levels[rotated(bench, turn, COUNT_OF(levels))], &kernel,
                          launches));
    }
    return true;
}

const struct experiment_method observer_method = {measure};
