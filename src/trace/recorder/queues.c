/* Knows the program's objects by their handles: its queues, their devices, and recent events. */
#include "trace/recorder/recorder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "device/opencl.h"
#include "model/driver.h"
#include "wire/wire.h"

enum { BUCKETS = 1024 };

static struct queue *buckets[BUCKETS];
static struct queue *newest;
static uint32_t queue_count;
static cl_device_id devices[SPOOL_MOST_DEVICES];
static enum driver drivers[SPOOL_MOST_DEVICES];
static uint32_t device_count;

static struct queue **bucket_of(cl_command_queue handle)
{
    return &buckets[handle_slot(handle, BUCKETS)];
}

struct queue *queue_find(cl_command_queue handle)
{
    struct queue *queue = *bucket_of(handle);
    while (queue && queue->handle != handle)
        queue = queue->next_in_bucket;
    return queue;
}

struct queue *queues_newest(void)
{
    return newest;
}

static struct queue *find_or_add(cl_command_queue handle)
{
    struct queue *queue = queue_find(handle);
    if (queue)
        return queue;

    queue = malloc(sizeof *queue);
    if (!queue) {
        spool_fail(ENOMEM);
        return NULL;
    }

    *queue = (struct queue){.handle = handle,
                            .next_in_bucket = *bucket_of(handle),
                            .older = newest,
                            .end = &queue->first};
    *bucket_of(handle) = queue;
    newest = queue;
    return queue;
}

static uint32_t find_device(cl_device_id device)
{
    uint32_t number = 0;
    while (number < device_count && devices[number] != device)
        number++;
    return number;
}

/* A device that will not say who it is still gets its commands recorded. */
static enum driver encode_device(cl_device_id device, struct text *record)
{
    struct arena arena = {0};
    struct found_device found;
    struct platform platform;
    if (!describe_device(&arena, device, &found, &platform, &(struct error){0})) {
        shape_clear(&found_device_shape, &found);
        shape_clear(&platform_shape, &platform);
        found.identity.name = "unknown device";
        found.identity.type = "other";
    }

    const struct inventory inventory = {{&platform, 1, 1}, {&found, 1, 1}};
    wire_append(record, SPOOL_DEVICE, &inventory_shape, &inventory);
    const enum driver driver = device_driver(&found);
    arena_release(&arena);
    return driver;
}

/* Spools the device when it is new. */
static bool device_number(cl_device_id device, uint32_t *number, enum driver *driver)
{
    struct text encoded = {0};
    layer_lock();
    if (find_device(device) == device_count) {
        layer_unlock();
        *driver = encode_device(device, &encoded);
        layer_lock();
    }

    /* Another thread may have added it meanwhile. */
    *number = find_device(device);
    if (*number == device_count) {
        struct wire_record record;
        if (encoded.failed || device_count == SPOOL_MOST_DEVICES ||
            !wire_next(&encoded, &(size_t){0}, &record)) {
            spool_fail(ENOMEM);
        } else if (spool_add(SPOOL_DEVICE, record.bytes, record.length)) {
            drivers[device_count] = *driver;
            devices[device_count++] = device;
        }
    }
    const bool is_known = *number < device_count;
    if (is_known)
        *driver = drivers[*number];
    layer_unlock();

    text_release(&encoded);
    return is_known;
}

bool queue_set_profiling(cl_command_queue handle, cl_bool is_on)
{
    const cl_icd_dispatch *table = table_of(handle);
    return table->clSetCommandQueueProperty &&
           table->clSetCommandQueueProperty(handle, CL_QUEUE_PROFILING_ENABLE, is_on, NULL) ==
               CL_SUCCESS;
}

SELDOM void queue_register(cl_command_queue handle, const struct forced_profiling *forced)
{
    cl_device_id device = NULL;
    cl_command_queue_properties properties = 0;
    uint32_t number = 0;
    enum driver driver = DRIVER_OTHER;
    const bool has_device =
        below.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL) ==
            CL_SUCCESS &&
        below.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                    NULL) == CL_SUCCESS &&
        device_number(device, &number, &driver);
    const bool is_switched = forced && forced->is_on && forced->is_for_bursts &&
                             driver == DRIVER_NVIDIA && queue_set_profiling(handle, CL_FALSE);

    layer_lock();
    struct queue *queue = find_or_add(handle);
    if (queue && (forced || !queue->has_device)) {
        queue->number = queue_count++;
        queue->device = number;
        queue->latest_command = 0;
        queue->has_device = has_device;
        queue->is_in_order = !(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        queue->is_profiled = properties & CL_QUEUE_PROFILING_ENABLE;
        queue->is_switched = is_switched;
        if (forced)
            queue->forced = *forced;

        const struct traced_queue record = {
            !queue->is_in_order, queue->is_profiled && !queue->forced.is_on, is_switched};
        (void)spool_add(SPOOL_QUEUE, &record, sizeof record); /* A failure is in the head. */
    }
    layer_unlock();
}

void queues_forget_devices(void)
{
    for (struct queue *queue = newest; queue; queue = queue->older)
        queue->has_device = false;
    device_count = queue_count = 0;
}

cl_command_queue queue_of_event(cl_event event)
{
    cl_command_queue handle = NULL;
    const cl_int status = below.clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE,
                                               sizeof(cl_command_queue), &handle, NULL);
    return status == CL_SUCCESS ? handle : NULL;
}

/* Only recent events are remembered: a newer one takes an older one's slot. */
enum { SLOTS = 4096 };

static struct slot {
    cl_event event;
    struct event_origin origin;
} slots[SLOTS];

static struct slot *slot_of(cl_event event)
{
    return &slots[handle_slot(event, SLOTS)];
}

void event_remember(cl_event event, struct event_origin origin)
{
    *slot_of(event) = (struct slot){event, origin};
}

struct event_origin event_origin(cl_event event)
{
    const struct slot *slot = slot_of(event);
    return slot->event == event ? slot->origin : (struct event_origin){0};
}

struct wait_list events_awaited(const struct queue *queue, cl_uint count, const cl_event *events)
{
    struct wait_list list = {0};
    const struct queue *queues[COUNT_OF(list.commands)] = {0};

    for (cl_uint i = 0; events && i < count; i++) {
        const struct event_origin origin = event_origin(events[i]);
        if (origin.command == 0 || (origin.queue == queue && queue->is_in_order))
            continue;

        /* A third queue takes the place of the second, if its command is later. */
        const size_t place = queues[0] && queues[0] != origin.queue;
        if (origin.command > list.commands[place]) {
            list.commands[place] = origin.command;
            queues[place] = origin.queue;
        }
    }
    return list;
}

void events_forget(void)
{
    memset(slots, 0, sizeof slots);
}
