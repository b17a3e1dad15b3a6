/* Keeps the events that a program hands over, and turns them into a trace. */
#include "trace/handover/handover.h"

#include "base/os/clock.h"
#include "base/string.h"
#include "base/utf8.h"
#include "device/opencl.h"
#include "experiments/runner.h"
#include "trace/analysis/report.h"

enum { FEWEST_BETWEEN_POLLS = 64, MOST_NAMES = 4096 };

/* Command types that the headers declare only for later versions of OpenCL. */
enum { BARRIER = 0x1205, SVM_FREE = 0x1209, SVM_FILL = 0x120B, SVM_MAP, SVM_UNMAP };

struct held_event {
    cl_event event;
    struct trace_stream *stream; /* A device has only one, so it never moves. */
    size_t command;
};

struct origin {
    cl_command_type type;
    cl_command_queue queue;
    cl_device_id device;
};

/* An event that cannot be asked counts as aborted. */
static enum command_state state_of(cl_event event)
{
    cl_int status = CL_COMPLETE;
    const cl_int asked =
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);

    if (asked != CL_SUCCESS || status < CL_COMPLETE)
        return STATE_ABORTED;
    return status == CL_COMPLETE ? STATE_STAMPED : STATE_UNFINISHED;
}

/* Reads and releases the events that are over. */
static void collect(struct handover *handover)
{
    size_t kept = 0;
    FOR_EACH (const struct held_event, held, &handover->held) {
        struct traced_command *command = &held->stream->commands.items[held->command];
        command->state = (uint8_t)state_of(held->event);

        if (command->state == STATE_UNFINISHED) {
            handover->held.items[kept++] = *held;
        } else {
            for (unsigned stamp = 0; stamp < STAMP_COUNT; stamp++)
                stamp_read(clGetEventProfilingInfo, held->event, stamp, &command->row);
            (void)clReleaseEvent(held->event); /* It was valid a moment ago. */
        }
    }

    handover->held.count = kept;
    handover->adds_until_poll = FEWEST_BETWEEN_POLLS + kept / 4;
}

static enum command_kind kind_of(cl_command_type type)
{
    switch (type) {
    case CL_COMMAND_NDRANGE_KERNEL:
    case CL_COMMAND_TASK:
    case CL_COMMAND_NATIVE_KERNEL:
        return COMMAND_KERNEL;
    case CL_COMMAND_FILL_BUFFER:
    case CL_COMMAND_FILL_IMAGE:
    case SVM_FILL:
        return COMMAND_FILL;
    case CL_COMMAND_MAP_BUFFER:
    case CL_COMMAND_MAP_IMAGE:
    case CL_COMMAND_UNMAP_MEM_OBJECT:
    case SVM_MAP:
    case SVM_UNMAP:
        return COMMAND_MAP;
    default:
        return COMMAND_COPY;
    }
}

static MUST_CHECK bool find_origin(cl_event event, struct origin *origin, struct error *error)
{
    TRY(CL_CALL(error, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE, sizeof origin->type,
                &origin->type, NULL));
    if (origin->type == CL_COMMAND_MARKER || origin->type == CL_COMMAND_USER ||
        origin->type == BARRIER || origin->type == SVM_FREE)
        return FAIL(error, ERROR_USAGE, "the event is not that of a kernel, transfer, fill or map");

    cl_command_queue_properties properties = 0;
    TRY(CL_CALL(error, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue),
                &origin->queue, NULL));
    TRY(CL_CALL(error, clGetCommandQueueInfo, origin->queue, CL_QUEUE_PROPERTIES, sizeof properties,
                &properties, NULL));
    if (!(properties & CL_QUEUE_PROFILING_ENABLE))
        return FAIL(error, ERROR_USAGE, "create the event's queue with CL_QUEUE_PROFILING_ENABLE");

    return CL_CALL(error, clGetCommandQueueInfo, origin->queue, CL_QUEUE_DEVICE,
                   sizeof(cl_device_id), &origin->device, NULL);
}

/* The handle's position in the list, or the list's count if it is new. */
static size_t find_handle(const struct handles *known, const void *handle)
{
    size_t position = 0;
    while (position < known->count && known->items[position] != handle)
        position++;
    return position;
}

static MUST_CHECK bool add_device(struct handover *handover, cl_device_id handle,
                                  struct error *error)
{
    struct traced_device device = {0};
    TRY(describe_device(&handover->arena, handle, &device.found, &device.platform, error));

    /* The two lists must stay in step. */
    if (!LIST_ADD(&handover->lists, &device.streams) ||
        !LIST_RESERVE(&handover->lists, &handover->trace.devices, 1) ||
        !LIST_RESERVE(&handover->lists, &handover->devices, 1))
        return FAIL_MEMORY(error);

    LIST_PUSH(&handover->lists, &handover->trace.devices, device);
    LIST_PUSH(&handover->lists, &handover->devices, handle);
    return true;
}

static struct traced_name *find_name(struct handover *handover, struct traced_names *names,
                                     const char *text, enum command_kind kind)
{
    FOR_EACH (struct traced_name, name, names)
        if (name->kind == kind && string_equal(name->text, text))
            return name;

    const char *rest = trace_name_of_the_rest(kind);
    if (names->count >= MOST_NAMES && !string_equal(text, rest))
        return find_name(handover, names, rest, kind);

    struct traced_name *name = LIST_ADD(&handover->lists, names);
    if (name)
        *name = (struct traced_name){arena_copy(&handover->arena, text), kind};
    return name;
}

static MUST_CHECK bool add_command(struct handover *handover, struct trace_stream *stream,
                                   cl_event event, struct command_row row, struct error *error)
{
    /* Room comes first, so that no reference is taken and then lost. */
    if (!LIST_RESERVE(&handover->lists, &stream->commands, 1) ||
        !LIST_RESERVE(&handover->lists, &handover->held, 1))
        return FAIL_MEMORY(error);

    struct traced_command command = {row, .state = STATE_CROWDED_OUT};
    if (handover->held.count < TRACE_MOST_HELD_EVENTS) {
        TRY(CL_CALL(error, clRetainEvent, event));
        LIST_PUSH(&handover->lists, &handover->held,
                  ((struct held_event){event, stream, stream->commands.count}));
        command.state = STATE_UNFINISHED;
    }

    LIST_PUSH(&handover->lists, &stream->commands, command);
    handover->commands++;
    return arena_check(&handover->lists, error) && arena_check(&handover->arena, error);
}

bool handover_add(struct handover *handover, cl_event event, const char *name, struct error *error)
{
    if (string_equal(name, TRACE_ALL_KERNELS))
        return FAIL(error, ERROR_USAGE, "the name " TRACE_ALL_KERNELS " is the report's own");

    struct origin origin = {0};
    TRY(find_origin(event, &origin, error));

    if (!handover->process.started) {
        report_begin(&handover->arena, &handover->report);
        handover->process.started = utc_now(&handover->arena);
        handover->trace.limit = TRACE_DEFAULT_LIMIT;
    }
    if (handover->adds_until_poll-- == 0)
        collect(handover);

    const size_t device = find_handle(&handover->devices, origin.device);
    if (device == handover->devices.count)
        TRY(add_device(handover, origin.device, error));

    struct trace_stream *stream = handover->trace.devices.items[device].streams.items;
    struct traced_name *traced = find_name(handover, &stream->names, name, kind_of(origin.type));
    if (!traced)
        return FAIL_MEMORY(error);
    if (handover->commands >= handover->trace.limit) {
        traced->past_limit++;
        return true;
    }

    const size_t queue = find_handle(&handover->queues, origin.queue);
    if (queue == handover->queues.count)
        LIST_PUSH(&handover->lists, &handover->queues, origin.queue);

    const struct command_row row = {.name = (uint32_t)(traced - stream->names.items),
                                    .queue = (uint16_t)queue};
    return add_command(handover, stream, event, row, error);
}

/* This waits until the end, so that adding an event only has to compare bytes. */
static void make_names_printable(struct handover *handover)
{
    FOR_EACH (const struct traced_device, device, &handover->trace.devices) {
        FOR_EACH (struct traced_name, name, &device->streams.items->names) {
            name->text = utf8_clean(&handover->arena, name->text);
            if (!*name->text || string_equal(name->text, TRACE_ALL_KERNELS))
                name->text = "no-name";
        }
    }
}

bool handover_conclude(struct handover *handover, const char *label, struct error *error)
{
    collect(handover);
    make_names_printable(handover);
    handover->report.label = arena_copy(&handover->arena, label);

    TRY(time_host_controls(&handover->arena, &handover->process.controls, error));
    return trace_report(&handover->arena, &handover->trace, &handover->process, NULL,
                        &handover->report, error);
}

void handover_release(struct handover *handover)
{
    FOR_EACH (const struct held_event, held, &handover->held)
        (void)clReleaseEvent(held->event); /* There is nobody to tell. */

    arena_release(&handover->arena);
    arena_release(&handover->lists);
    *handover = (struct handover){0};
}
