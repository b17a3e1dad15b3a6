/* Checks the guarantees of order that programs rely on, and that a driver's setting may break.
 *
 * A copy in one queue waits for a user event, a kernel in a second queue waits for the copy, and a
 * callback waits for that kernel. For a while, none of them may happen. Then the user event is set,
 * and a blocking read in the second queue must give what was copied. */
#include "experiments/probes/probes.h"

#include <stdatomic.h>

enum { ITEMS = 1 << 16, HOLDING_MS = 100, CALLBACK_PATIENCE_MS = 5000 };

struct chain {
    struct bench *bench;
    cl_command_queue first_queue;
    cl_command_queue second_queue;
    struct copy copy;
    struct kernel follower;
    cl_event gate;
    cl_event *copied;
    cl_event *followed;
    bool has_callback;
};

/* A callback may come after the check has given up, so this outlives it. */
static atomic_bool was_called_back;

static void CL_CALLBACK note_callback(cl_event event, cl_int status, void *unused)
{
    (void)event;
    (void)status;
    (void)unused;
    was_called_back = true;
}

/* Both kernels run beforehand, or the time to compile them could pass for waiting. */
static MUST_CHECK bool prepare(struct chain *chain)
{
    struct bench *bench = chain->bench;
    TRY(bench_queue(bench, PLAIN_QUEUE, &chain->first_queue));
    TRY(bench_queue(bench, PLAIN_QUEUE, &chain->second_queue));
    TRY(kernel_create_empty(bench, &chain->follower));
    TRY(copy_build(bench, 0, &chain->copy));
    TRY(copy_attach_buffers(bench, chain->first_queue, &chain->copy, ITEMS, 1));

    TRY(kernel_warm_up(bench, chain->first_queue, &chain->copy.kernel, false));
    TRY(kernel_warm_up(bench, chain->second_queue, &chain->follower, false));
    TRY(copy_change_source(bench, chain->first_queue, &chain->copy));

    cl_int status = CL_SUCCESS;
    chain->gate = clCreateUserEvent(bench->context, &status);
    return bench_adopt(bench, (struct object){OBJECT_EVENT, chain->gate}, "clCreateUserEvent",
                       status);
}

static MUST_CHECK bool enqueue(struct chain *chain)
{
    struct bench *bench = chain->bench;
    chain->copied = event_if(bench, true);
    chain->followed = event_if(bench, true);
    TRY(kernel_enqueue_after(bench, chain->first_queue, &chain->copy.kernel, &chain->gate,
                             chain->copied));
    TRY(queue_flush(bench, chain->first_queue));
    TRY(kernel_enqueue_after(bench, chain->second_queue, &chain->follower, chain->copied,
                             chain->followed));

    /* Where callbacks are refused, as under Wine, no program relies on them. */
    was_called_back = false;
    const cl_int status = clSetEventCallback(*chain->followed, CL_COMPLETE, note_callback, NULL);
    chain->has_callback = status != CL_INVALID_OPERATION;
    if (chain->has_callback)
        TRY(opencl_check(bench->error, "clSetEventCallback", status));
    return queue_flush(bench, chain->second_queue);
}

static MUST_CHECK bool require_waiting(struct bench *bench, cl_event event, const char *awaited)
{
    cl_int status = CL_QUEUED;
    TRY(event_status(bench, event, &status));
    if (status <= CL_COMPLETE)
        return FAIL(bench->error, ERROR_DRIVER, "a kernel did not wait for %s", awaited);
    return true;
}

/* It asks again and again, because some drivers update a status only once it has been asked for. */
static MUST_CHECK bool hold(const struct chain *chain)
{
    struct bench *bench = chain->bench;
    for (int i = 0; i < HOLDING_MS; i++) {
        clock_nap_ns((int64_t)NS_PER_MS);
        TRY(require_waiting(bench, *chain->copied, "a user event"));
        TRY(require_waiting(bench, *chain->followed, "an event of another queue"));
        if (was_called_back)
            return FAIL(bench->error, ERROR_DRIVER, "a callback came before its kernel had run");
        TRY(bench_pulse(bench, clock_now_ns()));
    }
    return true;
}

static MUST_CHECK bool await_callback(const struct chain *chain)
{
    for (int i = 0; chain->has_callback && !was_called_back; i++) {
        if (i == CALLBACK_PATIENCE_MS)
            return FAIL(chain->bench->error, ERROR_DRIVER, "a callback never came");
        clock_nap_ns((int64_t)NS_PER_MS);
        TRY(bench_pulse(chain->bench, clock_now_ns()));
    }
    return true;
}

bool probe_order(struct bench *bench)
{
    struct chain chain = {bench};
    TRY(prepare(&chain));

    /* The event is set whatever happens, or its queue could never be released. */
    TRY(bench_step(bench, "holding commands back"));
    const bool has_held = enqueue(&chain) && hold(&chain);
    const cl_int status = clSetUserEventStatus(chain.gate, CL_COMPLETE);
    if (!has_held)
        return false;
    TRY(opencl_check(bench->error, "clSetUserEventStatus", status));

    TRY(bench_step(bench, "a blocking read after them"));
    TRY(copy_verify(bench, chain.second_queue, &chain.copy));
    TRY(bench_step(bench, "waiting for their callback"));
    return await_callback(&chain);
}
