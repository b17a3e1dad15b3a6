/* Records each command as it is enqueued. Between the two readings of the clock there is nothing
 * but the driver's call. */
#include "base/os/clock.h"
#include "trace/recorder/names.h"
#include "trace/recorder/pending.h"
#include "trace/recorder/spool.h"

struct command {
    enum command_kind kind;
    const char *name;
    cl_kernel kernel; /* In place of a name. */
    uint64_t size;
    uint64_t group_size;
    cl_bool blocking;
};

struct enqueueing {
    cl_command_queue queue;
    cl_event *programs_event;
    cl_event own_event;
    bool has_place;
    int64_t begin_ns;
    int64_t end_ns;
};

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

/* Gives the place in which the driver is to put the command's event. */
static cl_event *begin(struct enqueueing *call, cl_command_queue queue, cl_event *event)
{
    *call = (struct enqueueing){queue, event, .has_place = spool_has_room() && pending_reserve()};
    call->begin_ns = clock_now_ns();
    return event || !call->has_place ? event : &call->own_event;
}

/* Gives back the place, and the layer's reference to the event if it has one. */
static void release_reservation(const struct enqueueing *call)
{
    if (call->own_event)
        (void)below.clReleaseEvent(call->own_event); /* There is nobody to tell. */
    if (call->has_place)
        pending_cancel();
}

static bool end(struct enqueueing *call, cl_int status)
{
    call->end_ns = clock_now_ns();

    if (status != CL_SUCCESS)
        release_reservation(call);
    else if (call->has_place && call->programs_event &&
             below.clRetainEvent(*call->programs_event) == CL_SUCCESS)
        call->own_event = *call->programs_event;
    return status == CL_SUCCESS;
}

/* True if the event is now among the pending ones. */
static bool spool_command(const struct enqueueing *call, const struct command *command,
                          struct queue *queue)
{
    struct spool_command record = {
        .begin_ns = call->begin_ns,
        .end_ns = call->end_ns,
        .size = command->size,
        .group_size = (uint32_t)command->group_size,
        .queue = queue->number,
        .blocking = command->blocking != CL_FALSE,
        .crowded_out = !call->own_event,
    };
    uint32_t number = 0;
    if (!name_number(queue->device, command->kind, command->name, &record.name) ||
        !spool_add_command(&record, command->kind == COMMAND_KERNEL, &number))
        return false;

    if (command->blocking)
        spool_add_call((struct spool_call){call->begin_ns, call->end_ns, CALL_BLOCKING_COMMAND,
                                           queue->device, queue->number});
    return call->own_event && pending_add(queue, call->own_event, number);
}

/* Needs the lock, and gives it up to take in a queue that was made behind the layer's back. */
static struct queue *find_or_adopt(cl_command_queue handle)
{
    struct queue *queue = queue_find(handle);
    if ((!queue || !queue->has_device) && spool_has_room()) {
        layer_unlock();
        queue_register(handle, NULL);
        pending_watch_exit();
        layer_lock();
        queue = queue_find(handle);
    }
    return queue && queue->has_device ? queue : NULL;
}

static void record(const struct enqueueing *call, struct command command)
{
    char kernel_name[SPOOL_NAME_BYTES];
    if (!command.name) {
        name_of_kernel(command.kernel, kernel_name);
        command.name = kernel_name;
    }

    layer_lock();
    struct queue *queue = find_or_adopt(call->queue);
    const bool is_pending = queue && spool_command(call, &command, queue);
    if (queue)
        pending_poll(queue, call->end_ns);
    layer_unlock();

    if (!is_pending)
        release_reservation(call);
    if (command.blocking)
        pending_collect(call->queue, EFFORT_THOROUGH);
}

/* The sizes are read only once the driver has accepted the arguments. */
#define DEFINE_COMMAND(function, parameters, arguments, ...) \
    cl_int traced_##function parameters                      \
    {                                                        \
        struct enqueueing call;                              \
        event = begin(&call, queue, event);                  \
        const cl_int status = below.function arguments;      \
        if (end(&call, status))                              \
            record(&call, (struct command){__VA_ARGS__});    \
        return status;                                       \
    }
COMMAND_CALLS(DEFINE_COMMAND)

#define DEFINE_MAPPING(function, parameters, arguments, ...) \
    void *traced_##function parameters                       \
    {                                                        \
        struct enqueueing call;                              \
        cl_int own_status = CL_SUCCESS;                      \
        status = status ? status : &own_status;              \
        event = begin(&call, queue, event);                  \
        void *mapped = below.function arguments;             \
        if (end(&call, *status))                             \
            record(&call, (struct command){__VA_ARGS__});    \
        return mapped;                                       \
    }
MAPPING_CALLS(DEFINE_MAPPING)
