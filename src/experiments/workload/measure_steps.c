/* Plays the steps. All of this file but its last function runs inside timed regions. */
#include "experiments/workload/player.h"

/* What every enqueue call has. */
struct request {
    cl_command_queue queue;
    cl_uint count;
    const cl_event *awaited;
    cl_event *event;
};

#define ENQUEUE(lane, request, function, ...)                                               \
    CL_CALL((lane)->bench.error, function, (request)->queue, __VA_ARGS__, (request)->count, \
            (request)->awaited, (request)->event)

static MUST_CHECK bool enqueue_launch(struct lane *lane, const struct launch *launch,
                                      const struct request *request)
{
    FOR_EACH (struct binding, binding, &launch->bindings) {
        const struct lane_buffer *buffer = &lane->buffers[binding->buffer];
        if (binding->generation != buffer->generation)
            TRY(CL_CALL(lane->bench.error, clSetKernelArg, launch->kernel, binding->argument,
                        sizeof(cl_mem), &buffer->handle));
        binding->generation = buffer->generation;
    }

    return ENQUEUE(lane, request, clEnqueueNDRangeKernel, launch->kernel, launch->dimensions, NULL,
                   launch->global, launch->local[0] ? launch->local : NULL);
}

static MUST_CHECK bool enqueue_map(struct lane *lane, const struct workload_step *step,
                                   const struct request *request)
{
    struct lane_buffer *buffer = &lane->buffers[step->target];
    cl_int status = CL_SUCCESS;
    buffer->mapping = clEnqueueMapBuffer(request->queue, buffer->handle, step->blocking,
                                         CL_MAP_READ | CL_MAP_WRITE, 0,
                                         workload_step_bytes(lane->player->workload, step),
                                         request->count, request->awaited, request->event, &status);
    return opencl_check(lane->bench.error, "clEnqueueMapBuffer", status);
}

static MUST_CHECK bool enqueue_on_buffer(struct lane *lane, const struct workload_step *step,
                                         const struct request *request)
{
    static const cl_uint zero = 0;
    struct lane_buffer *buffer = &lane->buffers[step->target];
    const size_t bytes = workload_step_bytes(lane->player->workload, step);
    void *memory = lane->player->host_memory[step->memory];

    switch (step->kind) {
    case STEP_WRITE:
        return ENQUEUE(lane, request, clEnqueueWriteBuffer, buffer->handle, step->blocking, 0,
                       bytes, memory);
    case STEP_READ:
        return ENQUEUE(lane, request, clEnqueueReadBuffer, buffer->handle, step->blocking, 0, bytes,
                       memory);
    case STEP_COPY:
        return ENQUEUE(lane, request, clEnqueueCopyBuffer, buffer->handle,
                       lane->buffers[step->destination].handle, 0, 0, bytes);
    case STEP_FILL:
        return ENQUEUE(lane, request, clEnqueueFillBuffer, buffer->handle, &zero,
                       bytes % sizeof zero == 0 ? sizeof zero : 1, 0, bytes);
    case STEP_MAP:
        return enqueue_map(lane, step, request);
    default:
        memory = buffer->mapping;
        buffer->mapping = NULL;
        return ENQUEUE(lane, request, clEnqueueUnmapMemObject, buffer->handle, memory);
    }
}

static MUST_CHECK bool enqueue(struct lane *lane, const struct workload_step *step,
                               const struct request *request)
{
    if (step->kind == STEP_LAUNCH)
        return enqueue_launch(lane, &lane->player->launches[step->number], request);
    if (step->kind == STEP_MARKER)
        return CL_CALL(lane->bench.error, clEnqueueMarkerWithWaitList, request->queue,
                       request->count, request->awaited, request->event);
    if (step->kind == STEP_BARRIER)
        return CL_CALL(lane->bench.error, clEnqueueBarrierWithWaitList, request->queue,
                       request->count, request->awaited, request->event);
    return enqueue_on_buffer(lane, step, request);
}

/* The next row, if the pass wants one of this step. */
static struct command *row_for(struct lane *lane, const struct workload_step *step)
{
    const struct pass *pass = &lane->player->pass;
    if (step->kind > STEP_LAST_COMMAND)
        return NULL;

    const size_t position = lane->commands++;
    if (position < pass->first || position >= pass->first + pass->rows)
        return NULL;

    struct command *command = command_next(&lane->bench);
    command->row.name = (uint32_t)step->command_name;
    command->row.queue = (uint16_t)step->queue;
    return command;
}

/* The name then stands for the new event, and the old one is released. */
static MUST_CHECK bool name_event(struct lane *lane, size_t name, cl_event event)
{
    cl_event old = lane->events[name];
    lane->events[name] = event;
    return !old || CL_CALL(lane->bench.error, clReleaseEvent, old);
}

static MUST_CHECK bool play_command(struct lane *lane, const struct workload_step *step)
{
    /* The first iteration has no event and no mapping of the one before. */
    if (step->kind == STEP_UNMAP && !lane->buffers[step->target].mapping)
        return true;

    cl_event awaited[WORKLOAD_MOST_AWAITED];
    cl_uint count = 0;
    FOR_EACH (const size_t, name, &step->awaited)
        if (lane->events[*name])
            awaited[count++] = lane->events[*name];

    struct command *command = row_for(lane, step);
    const bool is_stamped = command && lane->player->pass.is_profiled;
    cl_event event = NULL;
    const struct request request = {lane->queues[step->queue], count, count ? awaited : NULL,
                                    is_stamped || step->event ? &event : NULL};
    lane->has_flushed[step->queue] = false;

    if (command)
        command->row.host_begin = clock_now_ns();
    TRY(enqueue(lane, step, &request));
    if (command)
        command->row.host_enqueued = clock_now_ns();

    if (is_stamped)
        command->event = event;
    if (is_stamped && step->event)
        TRY(CL_CALL(lane->bench.error, clRetainEvent, event));
    return !step->event || name_event(lane, step->own_event, event);
}

/* It makes no flush of its own, since a program that lacks one is worth reproducing. */
static MUST_CHECK bool poll_event(struct bench *bench, cl_event event, size_t pause_ns)
{
    for (;;) {
        cl_int status = CL_QUEUED;
        TRY(event_status(bench, event, &status));
        if (status <= CL_COMPLETE) /* Below it are the errors. */
            return opencl_check(bench->error, "the command", status);

        if (pause_ns > 0)
            clock_nap_ns((int64_t)pause_ns);
        else
            thread_yield();
    }
}

static MUST_CHECK bool play_wait(struct lane *lane, const struct workload_step *step)
{
    struct bench *bench = &lane->bench;
    cl_event event = lane->events[step->target];
    if (!event)
        return true;
    if (step->by == BY_EVENT)
        return wait_for_event(bench, NULL, event);
    if (step->by == BY_POLLING)
        return poll_event(bench, event, step->every);

    cl_command_queue queue = NULL;
    TRY(CL_CALL(bench->error, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE,
                sizeof(cl_command_queue), &queue, NULL));
    return wait_for_callback(bench, queue, event);
}

static MUST_CHECK bool finish(struct lane *lane, size_t queue)
{
    return queue_finish_as(&lane->bench, lane->queues[queue],
                           lane->has_flushed[queue] ? WAIT_FLUSHED_FINISH : WAIT_FINISH);
}

/* The old one is released afterwards, as when a program assigns a new array to a variable. */
static MUST_CHECK bool renew_buffer(struct lane *lane, const struct workload_step *step)
{
    struct lane_buffer *buffer = &lane->buffers[step->target];
    cl_mem old = buffer->handle;
    cl_mem fresh = NULL;
    TRY(lane_create_buffer(lane, step->target, step->host_ptr, &fresh));

    buffer->handle = fresh;
    buffer->generation++;
    return CL_CALL(lane->bench.error, clReleaseMemObject, old);
}

static MUST_CHECK bool query_device(struct lane *lane, size_t name)
{
    char answer[16384];
    return CL_CALL(lane->bench.error, clGetDeviceInfo, lane->bench.device, (cl_device_info)name,
                   sizeof answer, answer, NULL);
}

static void keep_busy(size_t duration_ns)
{
    const int64_t end_ns = clock_now_ns() + (int64_t)duration_ns;
    while (clock_now_ns() < end_ns)
        continue;
}

static MUST_CHECK bool play_step(struct lane *lane, const struct workload_step *step)
{
    switch (step->kind) {
    case STEP_FLUSH:
        lane->has_flushed[step->queue] = true;
        return queue_flush(&lane->bench, lane->queues[step->queue]);
    case STEP_FINISH:
        return finish(lane, step->queue);
    case STEP_WAIT:
        return play_wait(lane, step);
    case STEP_NEW:
        return renew_buffer(lane, step);
    case STEP_QUERY:
        return query_device(lane, step->query);
    case STEP_HOST:
        keep_busy(step->host);
        return true;
    case STEP_SLEEP:
        clock_sleep_ns((int64_t)step->sleep);
        return true;
    default:
        return play_command(lane, step);
    }
}

/* One queue may wait for another's event, so all are flushed before any is waited for. */
static MUST_CHECK bool drain(struct lane *lane)
{
    const size_t count = lane->player->workload->queue_count;
    for (size_t queue = 0; queue < count && count > 1; queue++) {
        lane->has_flushed[queue] = true;
        if (lane->uses_queue[queue])
            TRY(queue_flush(&lane->bench, lane->queues[queue]));
    }

    for (size_t queue = 0; queue < count; queue++)
        if (lane->uses_queue[queue])
            TRY(finish(lane, queue));
    return true;
}

static MUST_CHECK bool play_lane(struct lane *lane)
{
    const struct player *player = lane->player;
    for (size_t i = 0; i < player->pass.iterations; i++)
        FOR_EACH (const struct workload_step *, step, &lane->steps)
            if (!play_step(lane, *step))
                return FAIL_IN(lane->bench.error, "%s", (*step)->place);

    if (!player->workload->ends_idle)
        TRY(drain(lane));
    lane->done_ns = clock_now_ns();
    return true;
}

static void play_in_thread(void *argument)
{
    struct lane *lane = argument;
    lane->player->lanes_ready++;
    while (!lane->player->may_start)
        thread_yield();
    lane->succeeded = play_lane(lane);
}

static void begin_pass(struct player *player, struct pass pass)
{
    player->pass = pass;
    player->lanes_ready = 1;
    player->may_start = false;

    for (size_t i = 0; i < player->workload->thread_count; i++) {
        struct lane *lane = &player->lanes[i];
        lane->bench.error = &lane->error;
        lane->queues = player->queues[pass.is_profiled];
        lane->commands = 0;
    }
}

/* Gives the number of lanes that can play, the caller's own among them. */
static size_t start_threads(struct player *player)
{
    size_t count = 1;
    for (; count < player->workload->thread_count; count++) {
        struct lane *lane = &player->lanes[count];
        lane->succeeded = thread_start(play_in_thread, lane, &lane->thread, &lane->error);
        if (!lane->succeeded)
            break;
    }

    while (player->lanes_ready < count)
        thread_yield();
    return count;
}

/* Rows of earlier passes may still be there. */
static void mark_done(const struct bench *bench, int64_t done_ns)
{
    for (size_t i = bench->command_count; i > 0 && !bench->commands[i - 1].row.host_done; i--)
        bench->commands[i - 1].row.host_done = done_ns;
}

bool player_play(struct player *player, struct pass pass, double *elapsed_ns)
{
    struct lane *lanes = player->lanes;
    begin_pass(player, pass);
    const size_t started = start_threads(player);

    player->may_start = true;
    const int64_t begin_ns = clock_now_ns();
    lanes[0].succeeded = play_lane(&lanes[0]);
    for (size_t i = 1; i < started; i++)
        thread_join(lanes[i].thread);

    int64_t done_ns = begin_ns;
    for (size_t i = 0; i < player->workload->thread_count; i++) {
        if (!lanes[i].succeeded)
            return FAIL(player->bench->error, lanes[i].error.kind, "%s", lanes[i].error.message);
        if (lanes[i].done_ns > done_ns)
            done_ns = lanes[i].done_ns;
    }

    *elapsed_ns = (double)(done_ns - begin_ns);
    for (size_t i = 0; i < started; i++)
        mark_done(&lanes[i].bench, done_ns);
    return bench_pulse(player->bench, done_ns);
}

bool player_collect(struct player *player, struct command_table *table)
{
    struct bench *bench = player->bench;
    for (size_t i = 0; i < player->workload->thread_count; i++) {
        struct bench *own = &player->lanes[i].bench;
        for (size_t row = 0; table && row < own->command_count; row++) {
            struct command *each = &own->commands[row];
            if (each->event)
                stamps_read(each->event, &each->row);
            LIST_PUSH(bench->arena, &table->rows, each->row);
        }
        TRY(commands_release(own, bench->error));
    }
    return arena_check(bench->arena, bench->error);
}
