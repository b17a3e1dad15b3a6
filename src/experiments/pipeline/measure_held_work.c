/* The host enqueues a kernel and turns to other work for a while. If the driver held the kernel,
 * all of it is still to be waited for afterwards. */
#include "experiments/pipeline/measure_held_work.h"

#include <math.h>

#define KERNEL_NS (500 * NS_PER_US)
enum { TRIALS = 3 };

struct trials {
    bool flushes;
    struct measurement *out;
    double completed; /* How often the kernel was done when the host came back. */
};

static MUST_CHECK bool run_trial(struct bench *bench, cl_command_queue queue,
                                 const struct kernel *kernel, struct trials *trials)
{
    const double pause_ns = 4 * KERNEL_NS + 5 * fmax(bench->job->profile.speed.launch_ns, 0);
    cl_event *event = &command_next(bench)->event;
    TRY(kernel_enqueue(bench, queue, kernel, event));
    const int64_t enqueued_ns = clock_now_ns();
    if (trials->flushes)
        TRY(queue_flush(bench, queue));
    const int64_t flushed_ns = clock_now_ns();

    clock_sleep_ns((int64_t)pause_ns);

    /* Asked only once, and timed: on some drivers the question itself flushes. */
    cl_int status = CL_QUEUED;
    const int64_t back_ns = clock_now_ns();
    TRY(event_status(bench, *event, &status));
    TRY(queue_finish_as(bench, queue, trials->flushes ? WAIT_FLUSHED_FINISH : WAIT_FINISH));
    const int64_t done_ns = clock_now_ns();

    add_sample(trials->out, (double)(flushed_ns - enqueued_ns + done_ns - back_ns));
    if (status == CL_COMPLETE)
        trials->completed++;
    return bench_pulse(bench, done_ns);
}

bool measure_held_work(struct bench *bench, cl_command_queue queue)
{
    struct trials kinds[] = {{.flushes = false}, {.flushes = true}};
    TRY(open_result(bench, &kinds[0].out, TRIALS, "pipeline.hold.unflushed"));
    TRY(open_result(bench, &kinds[1].out, TRIALS, "pipeline.hold.flushed"));

    struct delay delay;
    TRY(delay_create(bench, &delay));
    TRY(delay_set_duration(bench, &delay, KERNEL_NS));
    TRY(bench_step(bench, "looking for held work"));
    TRY(kernel_warm_up(bench, queue, &delay.kernel, true));

    for (size_t i = 0; i < TRIALS * COUNT_OF(kinds); i++)
        TRY(run_trial(bench, queue, &delay.kernel, &kinds[i % COUNT_OF(kinds)]));
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        observe(bench, kinds[i].out->result.id, "completed_share", kinds[i].completed / TRIALS);
    return true;
}
