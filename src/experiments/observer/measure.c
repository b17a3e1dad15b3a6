/* The same launches with more and more profiling, taking turns. */
#include "experiments/measure.h"

enum { LAUNCHES_IN_A_TURN = 50 };

struct level {
    const char *id;
    struct queue_kind kind;
    bool events;
    cl_command_queue queue;
    struct measurement *out;
};

/* The first launch pays for the change of queue, and is not kept. */
static MUST_CHECK bool take_turn(struct bench *bench, const struct level *level,
                                 const struct kernel *kernel, size_t launches)
{
    for (size_t i = 0; i < 1 + launches; i++) {
        double elapsed_ns = 0;
        TRY(kernel_time(bench, level->queue, kernel, event_if(bench, level->events), &elapsed_ns));
        if (i > 0)
            add_sample(level->out, elapsed_ns);
    }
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
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        TRY(kernel_warm_up(bench, levels[i].queue, &kernel, levels[i].events));

    for (size_t done = 0; done < samples; done += LAUNCHES_IN_A_TURN) {
        const size_t launches = at_most(samples - done, LAUNCHES_IN_A_TURN);
        for (size_t turn = 0; turn < COUNT_OF(levels); turn++)
            TRY(take_turn(bench, &levels[rotated(bench, turn, COUNT_OF(levels))], &kernel,
                          launches));
    }
    return true;
}

const struct experiment_method observer_method = {measure};
