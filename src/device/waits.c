/* The ways in which a host can wait for a command. */
#include "device/bench.h"

#include "base/os/clock.h"
#include "base/os/process.h"

bool wait_by_finish(struct bench *bench, cl_command_queue queue, cl_event event)
{
    (void)event;
    return queue_finish(bench, queue);
}

bool wait_for_event(struct bench *bench, cl_command_queue queue, cl_event event)
{
    (void)queue;
    return CL_CALL(bench->error, clWaitForEvents, 1, &event);
}

static MUST_CHECK bool poll_status(struct bench *bench, cl_command_queue queue, cl_event event,
                                   void (*pause)(void))
{
    TRY(queue_flush(bench, queue));
    for (;;) {
        cl_int status = CL_QUEUED;
        TRY(event_status(bench, event, &status));
        if (status <= CL_COMPLETE) /* Below it are the errors. */
            return opencl_check(bench->error, "the launch", status);
        pause();
    }
}

/* It yields, because a CPU device may need this very core. */
bool wait_by_polling(struct bench *bench, cl_command_queue queue, cl_event event)
{
    return poll_status(bench, queue, event, thread_yield);
}

static void nap(void)
{
    clock_nap_ns((int64_t)(100 * NS_PER_US));
}

bool wait_by_napping(struct bench *bench, cl_command_queue queue, cl_event event)
{
    return poll_status(bench, queue, event, nap);
}

bool wait_prepare_callbacks(struct bench *bench)
{
    if (bench->callback_semaphore)
        return true;
    return semaphore_create(&bench->callback_semaphore, bench->error);
}

static void CL_CALLBACK post_semaphore(cl_event event, cl_int status, void *semaphore)
{
    (void)event;
    (void)status;
    semaphore_post(semaphore);
}

bool wait_for_callback(struct bench *bench, cl_command_queue queue, cl_event event)
{
    const cl_int status =
        clSetEventCallback(event, CL_COMPLETE, post_semaphore, bench->callback_semaphore);
    if (status == CL_INVALID_OPERATION) /* As under Wine. */
        return FAIL(bench->error, ERROR_UNSUPPORTED, "the driver refuses event callbacks");
    TRY(opencl_check(bench->error, "clSetEventCallback", status));

    TRY(queue_flush(bench, queue));
    semaphore_wait(bench->callback_semaphore);
    return true;
}
