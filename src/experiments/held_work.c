/* The host enqueues a kernel and turns to other work for a while. If the driver held the kernel,
 * all of it is still to be waited for afterwards. */
#include "experiments/held_work.h"

#include <math.h>

#define KERNEL_NS (500 * NS_PER_US)
enum { TRIALS = 3 };

struct trial {
    double blocked_ns;
    bool was_complete;
};

void declare_held_work(struct bench *bench, struct recording *recording)
{
    declare(
        bench, recording,
        (struct declaration){
            .label = "no flush",
            .description = "The wait for a 500 µs kernel that was enqueued, unflushed, long before",
            .role = ROLE_INFO,
            .series = "pipeline.hold"},
        "pipeline.hold.unflushed");
    declare(bench, recording,
            (struct declaration){.label = "early flush",
                                 .description =
                                     "The same with clFlush after the enqueue, the flush included",
                                 .role = ROLE_INFO,
                                 .series = "pipeline.hold"},
            "pipeline.hold.flushed");
}

static MUST_CHECK bool run_trial(struct bench *bench, cl_command_queue queue,
                                 const struct kernel *kernel, bool flushes, struct trial *trial)
{
    const double pause_ns = 4 * KERNEL_NS + 5 * fmax(bench->job->profile.speed.launch_ns, 0);
    cl_event *event = &command_next(bench)->event;
    TRY(kernel_enqueue(bench, queue, kernel, event));
    const int64_t enqueued_ns = clock_now_ns();
    TRY(!flushes || queue_flush(bench, queue));
    const int64_t flushed_ns = clock_now_ns();
    clock_sleep_ns((int64_t)pause_ns);

    /* Asked only once, and timed: on some drivers the question itself flushes. */
    cl_int status = CL_QUEUED;
    const int64_t back_ns = clock_now_ns();
    TRY(CL_CALL(bench->error, clGetEventInfo, *event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                sizeof status, &status, NULL));
    TRY(queue_finish(bench, queue));
    const int64_t done_ns = clock_now_ns();
    *trial = (struct trial){(double)(flushed_ns - enqueued_ns + done_ns - back_ns),
                            status == CL_COMPLETE};
    return bench_pulse(bench, done_ns);
}

bool measure_held_work(struct bench *bench, struct recording *recording, cl_command_queue queue)
{
    struct measurement *out[] = {open_result(bench, recording, TRIALS, "pipeline.hold.unflushed"),
                                 open_result(bench, recording, TRIALS, "pipeline.hold.flushed")};
    struct delay delay;
    TRY(out[0] && out[1] && delay_create(bench, &delay) &&
        delay_set_duration(bench, &delay, KERNEL_NS));
    TRY(bench_step(bench, "looking for held work") &&
        kernel_warm_up(bench, queue, &delay.kernel, true));
    double completed[COUNT_OF(out)] = {0};
    for (size_t i = 0; i < TRIALS * COUNT_OF(out); i++) {
        const size_t flushes = i % 2;
        struct trial trial;
        TRY(run_trial(bench, queue, &delay.kernel, flushes == 1, &trial));
        add_sample(out[flushes], trial.blocked_ns);
        completed[flushes] += trial.was_complete;
    }
    for (size_t i = 0; i < COUNT_OF(out); i++)
        observe(bench, recording, out[i]->result.id, "completed_share", completed[i] / TRIALS);
    return true;
}
