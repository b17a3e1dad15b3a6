/* What does profiling itself cost? The same launches with more and more of it, taking turns. */
#include "experiments/experiment.h"

enum { LAUNCHES_IN_A_TURN = 50 };

static const struct level {
    const char *name;
    const char *label;
    const char *description;
    bool profiling;
    bool events;
} levels[] = {
    {"plain", "plain queue", "A launch and clFinish on a queue without profiling", false, false},
    {"profiling_queue", "profiling queue", "The same on a profiling queue, with no event", true,
     false},
    {"profiling_events", "profiling events",
     "The same on a profiling queue, with an event for each launch", true, true},
};

struct lane {
    cl_command_queue queue;
    struct measurement *out;
};

static void declare_observer(struct bench *bench, struct recording *recording)
{
    for (const struct level *level = levels; level < levels + COUNT_OF(levels); level++)
        declare(bench, recording,
                (struct declaration){
                    .label = level->label, .description = level->description, .series = "observer"},
                "observer.%s", level->name);
}

/* The first launch pays for the change of queue, and is not kept. */
static MUST_CHECK bool take_turn(struct bench *bench, const struct lane *lane,
                                 const struct kernel *kernel, bool events, size_t launches)
{
    for (size_t i = 0; i < 1 + launches; i++) {
        double elapsed_ns = 0;
        TRY(kernel_time(bench, lane->queue, kernel, events ? &command_next(bench)->event : NULL,
                        &elapsed_ns));
        if (i > 0)
            add_sample(lane->out, elapsed_ns);
    }
    return commands_release(bench, bench->error);
}

static MUST_CHECK bool measure_observer(struct bench *bench, struct recording *recording)
{
    const size_t samples = count_of(bench, "observer.samples");
    struct lane lanes[COUNT_OF(levels)];
    TRY(bench_step(bench, "creating queues"));
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        lanes[i].out = open_result(bench, recording, samples, "observer.%s", levels[i].name);
        TRY(lanes[i].out &&
            bench_queue(bench, (struct queue_kind){.profiling = levels[i].profiling},
                        &lanes[i].queue));
    }
    struct kernel kernel;
    TRY(create_chosen_kernel(bench, recording, lanes[0].queue, &kernel));

    TRY(bench_step(bench, "timing launches"));
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        TRY(kernel_warm_up(bench, lanes[i].queue, &kernel, levels[i].events));
    for (size_t done = 0; done < samples; done += LAUNCHES_IN_A_TURN) {
        const size_t launches =
            samples - done < LAUNCHES_IN_A_TURN ? samples - done : LAUNCHES_IN_A_TURN;
        for (size_t turn = 0; turn < COUNT_OF(levels); turn++) {
            const size_t i = rotated(bench, turn, COUNT_OF(levels));
            TRY(take_turn(bench, &lanes[i], &kernel, levels[i].events, launches));
        }
    }
    return true;
}

const struct experiment observer_experiment = {"observer", declare_observer, measure_observer};
