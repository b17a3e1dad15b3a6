/* Says which step of a workload stands for each call of a trace. */
#include "trace/analysis/loop/loop.h"

#include <math.h>

/* What every device of OpenCL 1.2 answers. Half precision is an extension among them. */
enum { FIRST_QUESTION = 0x1000, LAST_QUESTION = 0x1049, HALF_PRECISION = 0x1033 };

static enum step_kind kind_of_command(const struct timed_command *timed)
{
    static const char *const prefixes[] = {
        [STEP_WRITE] = "write-", [STEP_READ] = "read-", [STEP_COPY] = "copy-",
        [STEP_FILL] = "fill-",   [STEP_MAP] = "map-",   [STEP_UNMAP] = "unmap-",
    };
    for (enum step_kind kind = STEP_WRITE; kind <= STEP_LAST_COMMAND; kind++)
        if (string_starts_with(timeline_name(timed), prefixes[kind]))
            return kind;
    return STEP_LAUNCH;
}

static void translate_command(const struct timed_command *timed, struct move *move)
{
    const struct traced_command *command = timed->command;
    move->kind = kind_of_command(timed);
    move->queue = command->row.queue;
    move->key = command->row.name << 2 | (uint32_t)command->is_pinned << 1 | command->blocking;
    move->awaited[0] = command->wait_list.commands[0];
    move->awaited[1] = command->wait_list.commands[1];
    move->amount = move->kind == STEP_LAUNCH ? timeline_phase(timed, STAMP_START, STAMP_END, NULL)
                                             : (double)command->size;
}

/* The time at which the callback ran, if the program enqueued nothing until then; else 0. */
static int64_t awaited_callback_ns(const struct timeline *timeline, const struct traced_call *call)
{
    const struct timed_command *timed = &timeline->commands.items[call->awaited - 1];
    const struct timed_command *next = timeline_next(timed);
    const int64_t callback_ns = timed->command->callback_ns;
    return !next || next->command->row.host_begin >= callback_ns ? callback_ns : 0;
}

static bool translate_wait(const struct traced_call *call, struct move *move)
{
    move->kind = STEP_WAIT;
    move->awaited[0] = call->awaited;
    if (call->awaited == 0)
        return false;

    if (call->kind == CALL_POLL) {
        move->by = BY_POLLING;
        move->amount = call->between_ns / fmax(call->count - 1.0, 1);
    } else if (call->kind == CALL_SET_CALLBACK) {
        move->by = BY_CALLBACK;
        return awaited_callback_ns(move->call.timeline, call) > 0;
    }
    return true;
}

static bool translate_on_queue(const struct traced_call *call, struct move *move)
{
    move->queue = call->queue;
    if (call->kind == CALL_FINISH || call->kind == CALL_FLUSH) {
        move->kind = call->kind == CALL_FINISH ? STEP_FINISH : STEP_FLUSH;
        return true;
    }
    if (call->kind != CALL_MARKER)
        return translate_wait(call, move);

    const bool is_marker = string_starts_with(function_name(call->function), "clEnqueueMarker");
    move->kind = is_marker ? STEP_MARKER : STEP_BARRIER;
    move->awaited[0] = call->marker.wait_list.commands[0];
    move->awaited[1] = call->marker.wait_list.commands[1];
    return true;
}

static bool is_plain_question(const struct traced_call *call)
{
    return call->function == FUNCTION_clGetDeviceInfo && call->question >= FIRST_QUESTION &&
           call->question <= LAST_QUESTION && call->question != HALF_PRECISION;
}

/* Of two flags, copying counts. */
static enum step_host_ptr host_ptr_of(unsigned flags)
{
    enum step_host_ptr host_ptr = HOST_PTR_COPY;
    while (host_ptr != HOST_PTR_NONE && !(flags & host_ptr_flag(host_ptr)))
        host_ptr--;
    return host_ptr;
}

/* False for a call that is no move. One that makes objects is, so that it can be left out. */
static bool translate_call(const struct traced_call *call, struct move *move)
{
    if (call->kind <= CALL_FLUSH || call->kind == CALL_MARKER || call->kind == CALL_SET_CALLBACK)
        return call->device == move->call.timeline->stream->device &&
               translate_on_queue(call, move);

    if (call->kind == CALL_CREATE_BUFFER) {
        move->kind = STEP_NEW;
        move->host_ptr = host_ptr_of(call->buffer.flags);
        move->key = move->host_ptr;
        move->amount = (double)call->buffer.bytes;
        return true;
    }
    if (is_plain_question(call)) {
        move->kind = STEP_QUERY;
        move->key = call->question;
        move->amount = call->count;
        move->pause_ns += call->between_ns;
        return true;
    }

    move->kind = STEP_HOST;
    move->key = call->function;
    move->amount = (double)(call->end_ns - call->begin_ns);
    return activity_makes_objects(move->call.activity);
}

static uint32_t key_of(const struct move *move)
{
    const bool waits = move->kind == STEP_FINISH || move->kind == STEP_WAIT ||
                       (move->call.command && move->call.command->command->blocking);
    const uint32_t parts[] = {move->key, move->kind, move->queue, move->by};

    uint32_t key = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        key = (key ^ key >> 15 ^ parts[i]) * 0x9E3779B1U + 1;
    return waits ? key | KEY_WAITS : key & ~KEY_WAITS;
}

struct moves moves_of(const struct timeline *timeline, uint16_t thread)
{
    struct moves moves = {steps_of_steady_part(timeline), timeline->steady.begin_ns};
    moves.steps.thread = thread;
    return moves;
}

/* The step that makes a new buffer also releases one, and a wait for a callback flushes. */
static bool is_part_of_another(const struct moves *moves, const struct traced_call *call)
{
    return call->kind == CALL_RELEASE_BUFFER ||
           (call->kind == CALL_FLUSH && moves->follows_callback);
}

bool moves_next(struct moves *moves, struct move *move)
{
    double recorder_ns = 0;
    for (struct step step; steps_next(&moves->steps, &step);) {
        *move = (struct move){step, .pause_ns = (double)(step.begin_ns - moves->reached_ns)};
        recorder_ns += step.caller.recorder_ns;

        if (step.call && is_part_of_another(moves, step.call)) {
            if (step.begin_ns >= moves->reached_ns)
                moves->reached_ns += step.end_ns - step.begin_ns;
            continue;
        }

        if (!step.call) {
            translate_command(step.command, move);
        } else if (!translate_call(step.call, move)) {
            if (moves->unplayed_ns)
                moves->unplayed_ns[step.function] += step.time_ns;
            continue;
        }

        /* The wait for a callback lasts until that runs. */
        moves->follows_callback = step.call && move->by == BY_CALLBACK;
        const int64_t callback_ns =
            moves->follows_callback ? awaited_callback_ns(step.timeline, step.call) : 0;
        if (step.end_ns > moves->reached_ns)
            moves->reached_ns = callback_ns > step.end_ns ? callback_ns : step.end_ns;

        move->recorder_ns = fmin(recorder_ns, fmax(move->pause_ns, 0));
        move->pause_ns = fmax(move->pause_ns - recorder_ns, 0);
        move->key = key_of(move);
        return true;
    }
    return false;
}
