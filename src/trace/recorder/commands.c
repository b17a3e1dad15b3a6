/* Records the calls that enqueue a command. */
#include "trace/recorder/recorder.h"

#include "base/os/clock.h"

static uint64_t volume(const size_t *extents, cl_uint rank)
{
    uint64_t product = extents ? 1 : 0;
    for (cl_uint i = 0; extents && i < rank; i++)
        product *= extents[i];
    return product;
}

static uint64_t image_bytes(cl_mem image, const size_t *region)
{
    size_t pixel_bytes = 0;
    if (below.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_bytes, &pixel_bytes,
                             NULL) != CL_SUCCESS)
        return 0;
    return pixel_bytes * volume(region, 3);
}

cl_event *command_begin(struct enqueueing *call)
{
    call->wants_event = !call->queue || burst_takes(call);
    call->has_reservation = call->wants_event && spool_has_room() && pending_reserve();

    call->begin_ns = clock_now_ns();
    return call->programs_event || !call->has_reservation ? call->programs_event : &call->own_event;
}

/* Gives back the reservation, and the recorder's reference to the event if it has one. */
static void release_reservation(const struct enqueueing *call)
{
    if (call->own_event)
        (void)below.clReleaseEvent(call->own_event); /* There is nobody to tell. */
    if (call->has_reservation)
        pending_cancel();
}

bool command_end(struct enqueueing *call, cl_int status)
{
    call->end_ns = clock_now_ns();
    burst_ends_call(call);
    if (status != CL_SUCCESS) {
        call_record_plain(call->function, call->begin_ns);
        release_reservation(call);
        return false;
    }

    if (call->programs_event)
        object_was_made(*call->programs_event, HELD_EVENT);
    if (call->has_reservation && call->programs_event &&
        below.clRetainEvent(*call->programs_event) == CL_SUCCESS)
        call->own_event = *call->programs_event;
    if (!call->queue && call->own_event)
        call->queue = queue_of_event(call->own_event);
    return true;
}

static enum command_state first_state(const struct enqueueing *call, const struct queue *queue)
{
    if (!queue->is_profiled)
        return STATE_UNPROFILED;
    if (call->own_event)
        return STATE_UNFINISHED;
    return call->wants_event ? STATE_CROWDED_OUT : STATE_BETWEEN_BURSTS;
}

static void spool_wait(const struct spool_command *record, const struct queue *queue)
{
    spool_add_call((struct traced_call){
        .begin_ns = record->begin_ns,
        .end_ns = record->end_ns,
        .awaited = queue->latest_command,
        .caller = record->caller,
        .queue = record->queue,
        .device = (uint8_t)queue->device,
        .function = record->function,
        .kind = CALL_BLOCKING_COMMAND,
    });
}

/* True if the event is now among the pending ones. */
static bool spool_command(const struct enqueueing *call, const struct command *command,
                          struct caller caller, struct queue *queue)
{
    uint32_t name = 0;
    if (!name_number(queue->device, call->kernel, command, &name))
        return false;

    enum held_kind commonest = HELD_OTHER;
    const uint32_t live_objects = objects_count(&commonest);
    const struct spool_command record = {
        .begin_ns = call->begin_ns,
        .end_ns = call->end_ns,
        .size = command->size,
        .group_size = (uint32_t)command->group_size,
        .caller = caller,
        .wait_list = events_awaited(queue, call->awaited_count, call->awaited),
        .live_objects = live_objects,
        .commonest_object = commonest & 3U,
        .name = (uint16_t)name,
        .queue = (uint16_t)queue->number,
        .function = (uint8_t)call->function,
        .state = (uint8_t)first_state(call, queue),
        .blocking = command->blocking != CL_FALSE,
        .is_pinned = pinned_holds(command->host[0]) && pinned_holds(command->host[1]),
        .gives_event = call->programs_event != NULL,
    };
    uint32_t number = 0;
    if (!spool_add_command(&record, command->kind == COMMAND_KERNEL, &number))
        return false;

    queue->latest_command = number + 1;
    if (call->programs_event)
        event_remember(*call->programs_event, (struct event_origin){queue, number + 1});
    if (command->blocking)
        spool_wait(&record, queue);
    return call->own_event && queue->is_profiled && pending_add(queue, call->own_event, number);
}

/* Needs the lock, and gives it up to register a queue whose creation the recorder did not see. */
static struct queue *find_or_adopt(cl_command_queue handle)
{
    struct queue *queue = queue_find(handle);
    if (handle && (!queue || !queue->has_device) && spool_has_room()) {
        layer_unlock();
        queue_register(handle, NULL);
        pending_watch_exit();
        layer_lock();
        queue = queue_find(handle);
    }
    return queue && queue->has_device ? queue : NULL;
}

OFTEN void command_record(const struct enqueueing *call, struct command command)
{
    const struct caller caller = caller_of(call->function, call->begin_ns, call->end_ns);

    layer_lock();
    if (command.pins)
        pinned_add(command.mapping, command.size);
    else if (command.mapping)
        pinned_remove(command.mapping);

    struct queue *queue = find_or_adopt(call->queue);
    const bool is_pending = queue && spool_command(call, &command, caller, queue);
    spool_count_call(call->function, call->end_ns - call->begin_ns);
    burst_renew(call->end_ns);
    if (queue)
        pending_poll(queue, call->end_ns);
    layer_unlock();

    if (!is_pending)
        release_reservation(call);
    if (command.blocking)
        pending_collect(call->queue, COLLECT_THOROUGHLY);
    caller_leaves(call->end_ns);
}

#define DEFINE_LAUNCH(function, parameters, arguments, ...)                                      \
    OFTEN cl_int traced_##function parameters ENQUEUE(function, below.function arguments, queue, \
                                                      kernel, __VA_ARGS__)
LAUNCH_CALLS(DEFINE_LAUNCH)

#define DEFINE_COMMAND(function, parameters, arguments, ...)                                     \
    cl_int traced_##function parameters ENQUEUE(function, below.function arguments, queue, NULL, \
                                                __VA_ARGS__)
COMMAND_CALLS(DEFINE_COMMAND)

#define DEFINE_MAPPING(function, parameters, arguments, ...)                  \
    void *traced_##function parameters                                        \
    {                                                                         \
        struct enqueueing call = {                                            \
            FUNCTION_##function, queue, NULL, event, awaited_count, awaited}; \
        cl_int own_status = CL_SUCCESS;                                       \
        status = status ? status : &own_status;                               \
        event = command_begin(&call);                                         \
        void *mapped = below.function arguments;                              \
        if (command_end(&call, *status))                                      \
            command_record(&call, (struct command){__VA_ARGS__});             \
        return mapped;                                                        \
    }
MAPPING_CALLS(DEFINE_MAPPING)
