/* Records the calls that enqueue no command. Most of those are brief, and get no record: they only
 * add to their function's total, and to a sum that goes into the thread's next record. */
#include "trace/recorder/recorder.h"

#include "base/os/clock.h"

/* Calls of one function share a record while each ends within RUN_NS of the one before. Polls may
 * be further apart, since a program that polls may sleep in between. */
enum { RUN_NS = 2000, LONGEST_POLL_PAUSE_NS = 2000000, MOST_IN_A_RUN = 2000000000 };

static struct traced_call call_of(enum function function, int64_t begin_ns, int64_t end_ns)
{
    return (struct traced_call){
        .begin_ns = begin_ns,
        .end_ns = end_ns,
        .count = 1,
        .caller = caller_of(function, begin_ns, end_ns),
        .function = (uint8_t)function,
        .kind = CALL_OTHER,
    };
}

struct traced_call call_ended(enum function function, int64_t begin_ns)
{
    return call_of(function, begin_ns, clock_now_ns());
}

static bool continues(const struct traced_call *run, const struct traced_call *call)
{
    if (run->function != call->function || call->begin_ns < run->end_ns ||
        run->count >= MOST_IN_A_RUN || run->between_ns >= MOST_IN_A_RUN)
        return false;

    if (run->kind == CALL_UNFINISHED_POLL)
        return call->kind != CALL_OTHER && call->begin_ns - run->end_ns <= LONGEST_POLL_PAUSE_NS;
    return run->kind == CALL_OTHER && call->kind == CALL_OTHER && run->question == call->question &&
           run->end_ns - run->begin_ns <= (int64_t)RUN_NS * run->count &&
           call->end_ns - run->end_ns <= RUN_NS;
}

static struct traced_call joined(const struct traced_call *run, struct traced_call call)
{
    call.between_ns = run->between_ns + (uint32_t)(call.begin_ns - run->end_ns);
    call.begin_ns = run->begin_ns;
    call.count += run->count;
    call.after = run->after;

    call.caller.recorder_ns += run->caller.recorder_ns;
    call.caller.brief_ns += run->caller.brief_ns;
    if (!call.caller.stack)
        call.caller.stack = run->caller.stack;
    return call;
}

void call_spool_and_unlock(struct traced_call call)
{
    struct traced_call run;
    if (spool_read_latest_call(&run) && continues(&run, &call)) {
        run = joined(&run, call);
        spool_replace_latest_call(&run);
    } else {
        /* An event that is complete at the first poll has not been waited for. */
        if (call.kind == CALL_POLL)
            call.kind = CALL_OTHER;
        spool_add_call(call);
    }

    if (call.count > 0)
        spool_count_call(call.function, call.end_ns - call.begin_ns);
    layer_unlock();
    caller_leaves(call.end_ns);
}

SELDOM void call_record(struct traced_call call)
{
    layer_lock();
    call_spool_and_unlock(call);
}

void call_record_plain(enum function function, int64_t begin_ns)
{
    call_record(call_ended(function, begin_ns));
}

/* Each function's. Threads may lose each other's changes, which only moves a sample. */
static struct sampling {
    atomic_int unrecorded_left;
    atomic_int records;
} samplings[FUNCTION_COUNT];

/* Even a brief call gets a record, ever more rarely, so that its function has a call site. */
static bool is_due_for_record(struct sampling *sampling)
{
    if (count_down(&sampling->unrecorded_left) > 0)
        return false;

    const int records = sampling->records++;
    sampling->unrecorded_left = records * records;
    return true;
}

OFTEN int64_t call_record_unless_brief(enum function function, enum call_kind kind,
                                       int64_t begin_ns)
{
    const int64_t end_ns = clock_now_ns();
    const int64_t time_ns = end_ns - begin_ns;
    if (time_ns < BRIEF_NS && !is_due_for_record(&samplings[function])) {
        spool_count_brief(function, time_ns);
        caller_add_brief(time_ns, true);
    } else {
        struct traced_call call = call_of(function, begin_ns, end_ns);
        call.kind = (uint8_t)kind;
        call_record(call);
    }
    return time_ns;
}

#define DEFINE_MAKING(function, parameters, arguments, type, ...)                           \
    type traced_##function parameters                                                       \
    {                                                                                       \
        const int64_t begin_ns = clock_now_ns();                                            \
        type result = below.function arguments;                                             \
        call_record_plain(FUNCTION_##function, begin_ns);                                   \
        object_was_made(_Generic(result, cl_mem : result, default : NULL), HELD_MEMORY);    \
        object_was_made(_Generic(result, cl_kernel : result, default : NULL), HELD_KERNEL); \
        return result;                                                                      \
    }
MAKING_CALLS(DEFINE_MAKING)

/* Waiting for a marker is waiting for the command before it. */
static void record_marker(struct traced_call call, cl_command_queue handle, const cl_event *event,
                          cl_uint awaited_count, const cl_event *awaited)
{
    layer_lock();
    const struct queue *queue = queue_find(handle);
    if (queue && queue->has_device) {
        call.kind = CALL_MARKER;
        call.device = (uint8_t)queue->device;
        call.queue = (uint16_t)queue->number;
        call.marker.wait_list = events_awaited(queue, awaited_count, awaited);
        call.marker.gives_event = event != NULL;
        object_was_made(event ? *event : NULL, HELD_EVENT);
        if (event)
            event_remember(*event, (struct event_origin){queue, queue->latest_command});
    }
    call_spool_and_unlock(call);
}

#define DEFINE_MARKER(function, parameters, arguments, ...)                        \
    cl_int traced_##function parameters                                            \
    {                                                                              \
        const int64_t begin_ns = clock_now_ns();                                   \
        const cl_int status = below.function arguments;                            \
        const struct traced_call call = call_ended(FUNCTION_##function, begin_ns); \
        record_marker(call, status == CL_SUCCESS ? queue : NULL, __VA_ARGS__);     \
        return status;                                                             \
    }
MARKER_CALLS(DEFINE_MARKER)
