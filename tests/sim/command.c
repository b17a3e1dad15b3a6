#include "command.h"

#include "answer.h"
#include "callbacks.h"
#include "driver.h"
#include "faults.h"
#include "host_time.h"
#include "timeline.h"

#include <inttypes.h>
#include <stdlib.h>

static cl_int check_request(const struct request *request, const struct work *work)
{
    if (!request->awaited != (request->awaited_count == 0))
        return CL_INVALID_EVENT_WAIT_LIST;
    for (cl_uint i = 0; i < request->awaited_count; i++) {
        if (!request->awaited[i])
            return CL_INVALID_EVENT_WAIT_LIST;
        if (request->awaited[i]->queue->context != request->queue->context)
            return CL_INVALID_CONTEXT;
    }
    for (size_t i = 0; i < MAX_COMMAND_BUFFERS; i++) {
        if (work->buffers[i] && work->buffers[i]->context != request->queue->context)
            return CL_INVALID_CONTEXT;
    }
    return CL_SUCCESS;
}

static cl_event create_command(const struct request *request, const struct work *work)
{
    cl_event command = malloc(sizeof *command + request->awaited_count * sizeof(cl_event));
    if (!command)
        return NULL;
    *command = (struct _cl_event){
        .queue = request->queue, .work = *work, .awaited_count = request->awaited_count};
    object_init(&command->object, request->queue->object.device);
    object_retain(&request->queue->object);
    for (cl_uint i = 0; i < request->awaited_count; i++) {
        command->awaited[i] = request->awaited[i];
        object_retain(&command->awaited[i]->object);
    }
    for (size_t i = 0; i < MAX_COMMAND_BUFFERS; i++) {
        if (work->buffers[i])
            object_retain(&work->buffers[i]->object);
    }
    return command;
}

/* Once scheduled a command needs nothing but its times, so chains do not keep each other alive. */
static void release_inputs(cl_event command)
{
    for (cl_uint i = 0; i < command->awaited_count; i++)
        event_release(command->awaited[i]);
    for (size_t i = 0; i < MAX_COMMAND_BUFFERS; i++) {
        if (command->work.buffers[i])
            buffer_release(command->work.buffers[i]);
    }
}

static bool is_user_event(cl_event command)
{
    return command->work.type == CL_COMMAND_USER;
}

static bool is_wrongly_skipped(cl_event command, cl_event awaited)
{
    const enum disorder disorder = command->object.device->config->disorder;
    if (is_user_event(awaited))
        return disorder == SKIPS_USER_EVENT;
    return disorder == SKIPS_OTHER_QUEUE && awaited->queue != command->queue;
}

static bool can_be_scheduled(cl_event command)
{
    const bool is_behind_held_command =
        command->queue->blocked_in_pass == command->object.device->scheduling_pass;
    if (!command->is_released_to_device || (is_behind_held_command && follows_its_queue(command)))
        return false;
    for (cl_uint i = 0; i < command->awaited_count; i++) {
        if (!command->awaited[i]->is_scheduled && !is_wrongly_skipped(command, command->awaited[i]))
            return false;
    }
    return true;
}

/* One pass is enough, since a command can only wait for older ones. */
static void schedule_held_commands(cl_device_id device)
{
    device->scheduling_pass++;
    device->last_held = NULL;
    for (cl_event *link = &device->first_held; *link;) {
        cl_event command = *link;
        if (can_be_scheduled(command)) {
            *link = command->next_held;
            timeline_place(command);
            release_inputs(command);
            event_release(command);
        } else {
            command->queue->blocked_in_pass = device->scheduling_pass;
            device->last_held = command;
            link = &command->next_held;
        }
    }
}

static void release_to_device(cl_event command, int64_t now_ns)
{
    command->is_released_to_device = true;
    command->released_ns = now_ns;
}

static void add_to_queue(cl_event command)
{
    cl_device_id device = command->object.device;
    command->position = ++command->queue->enqueued_count;
    object_retain(&command->object);
    *(device->last_held ? &device->last_held->next_held : &device->first_held) = command;
    device->last_held = command;
    if (!device->config->needs_flush && !is_user_event(command)) {
        release_to_device(command, command->queued_ns);
        schedule_held_commands(device);
    }
}

static cl_event hand_to_host(cl_event command)
{
    cl_device_id device = command->object.device;
    if (++device->live_event_count > device->config->max_live_events)
        die("more than %" PRId64 " events are alive", device->config->max_live_events);
    if (queue_is_profiling(command->queue))
        command->profiled_number = ++device->profiled_event_count;
    command->host_references = 1;
    object_retain(&command->object);
    return command;
}

static bool takes_callers_core(cl_event command)
{
    cl_device_id device = command->object.device;
    const int64_t every = device->config->takes_core_every;
    return every != 0 && command->is_scheduled && device->kernel_count % every == 0;
}

static int64_t enqueue_cost_ns(const struct request *request, cl_event command)
{
    if (takes_callers_core(command))
        return command->end_ns - command->queued_ns;

    const struct device_config *config = request->queue->object.device->config;
    if (!queue_is_profiling(request->queue))
        return config->enqueue;
    return config->enqueue + config->profiling_queue +
           (request->event ? config->profiling_event : 0);
}

cl_int command_enqueue(const struct request *request, const struct work *work)
{
    const int64_t queued_ns = host_now_ns();
    const cl_int status = check_request(request, work);
    if (status != CL_SUCCESS)
        return status;
    cl_event command = create_command(request, work);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    command->queued_ns = queued_ns;

    driver_lock();
    if (request->event)
        *request->event = hand_to_host(command);
    add_to_queue(command);
    const int64_t cost_ns = enqueue_cost_ns(request, command);
    driver_unlock();

    if (cost_ns > 0)
        host_wait_until(queued_ns + cost_ns);
    if (request->blocks) {
        commands_flush(request->queue);
        command_await(command, request->call);
        callbacks_deliver();
    }
    event_release(command);
    return CL_SUCCESS;
}

static int64_t run_nothing(const struct work *work, cl_device_id device, int64_t start_ns)
{
    (void)work;
    (void)device;
    (void)start_ns;
    return 0;
}

/* A user event is a command in a queue of its own, which only setting its status releases. */
cl_event sim_clCreateUserEvent(cl_context context, cl_int *status)
{
    if (CALL_FAILS(context->object.device))
        return not_created(CL_OUT_OF_RESOURCES, status);
    cl_command_queue queue = sim_clCreateCommandQueue(context, context->object.device, 0, status);
    if (!queue)
        return NULL;

    cl_event event = NULL;
    const cl_int outcome = command_enqueue(&(struct request){THIS_CALL, queue, .event = &event},
                                           &(struct work){CL_COMMAND_USER, run_nothing});
    queue_release(queue);
    return event ? created(event, status) : not_created(outcome, status);
}

cl_int sim_clSetUserEventStatus(cl_event event, cl_int status)
{
    if (CALL_FAILS(event->object.device))
        return CL_OUT_OF_RESOURCES;
    if (!is_user_event(event) || status != CL_COMPLETE)
        return CL_INVALID_VALUE;

    driver_lock();
    release_to_device(event, host_now_ns());
    schedule_held_commands(event->object.device);
    driver_unlock();
    return CL_SUCCESS;
}

void commands_flush(cl_command_queue queue)
{
    cl_device_id device = queue->object.device;
    driver_lock();
    queue->flushed_count = queue->enqueued_count;
    if (device->first_held) {
        const int64_t now_ns = host_now_ns();
        for (cl_event command = device->first_held; command; command = command->next_held) {
            if (command->queue == queue && !command->is_released_to_device &&
                !is_user_event(command))
                release_to_device(command, now_ns);
        }
        schedule_held_commands(device);
    }
    driver_unlock();
}

static void wait_in(cl_command_queue queue, int64_t end_ns)
{
    if (queue->object.device->config->busy_wait && !queue->is_throttled)
        host_wait_until(end_ns);
    else
        host_sleep_until(end_ns);
}

void command_await(cl_event command, const char *call)
{
    driver_lock();
    const bool is_scheduled = command->is_scheduled;
    driver_unlock();
    if (!is_scheduled)
        hang_in(call);
    wait_in(command->queue, completion_ns(command));
}

/* Unflushed commands do not count: another thread may have added them since the flush. */
static bool has_blocked_command(cl_command_queue queue)
{
    cl_event command = queue->object.device->first_held;
    while (command && !(command->queue == queue && command->is_released_to_device))
        command = command->next_held;
    return command != NULL;
}

void commands_finish(cl_command_queue queue, const char *call)
{
    cl_device_id device = queue->object.device;
    driver_lock();
    const bool was_flushed = queue->flushed_count == queue->enqueued_count;
    driver_unlock();

    commands_flush(queue);
    if (wait_returns_early(device, EARLY_FINISH) ||
        (was_flushed && wait_returns_early(device, EARLY_FLUSHED_FINISH)))
        return;

    driver_lock();
    const bool is_blocked = has_blocked_command(queue);
    const int64_t last_end_ns = queue->last_end_ns;
    driver_unlock();
    if (is_blocked)
        hang_in(call);
    wait_in(queue, last_end_ns + queue_completion_ns(queue));
}

void commands_await_write(cl_device_id device)
{
    driver_lock();
    const int64_t seen_at_ns = device->seen_at_ns;
    driver_unlock();
    host_wait_until(seen_at_ns);
}

bool wait_returns_early(cl_device_id device, enum early_wait way)
{
    const struct device_config *config = device->config;
    if (config->early_wait != way || config->early_wait_every == 0)
        return false;

    driver_lock();
    const int64_t count = ++device->wait_count;
    driver_unlock();
    return count % config->early_wait_every == 0;
}
