/* A trace of the events that a program hands over itself. */
#include <stdlib.h>

#include "api/handles.h"
#include "base/os/clock.h"
#include "base/string.h"
#include "base/utf8.h"
#include "device/describe.h"
#include "device/enumerate.h"
#include "device/stamps.h"
#include "experiments/controls.h"
#include "findings/findings.h"
#include "trace/analysis/findings.h"
#include "trace/analysis/report.h"

enum { FEWEST_BETWEEN_LOOKS = 64, MOST_NAMES = 4096 };

struct held_event {
    cl_event event;
    size_t device;
    size_t command;
};

LIST_TYPE(held_events, struct held_event);
LIST_TYPE(queue_handles, cl_command_queue);

struct handed_trace {
    cll_report *report; /* Its arena holds the texts from the start. */
    struct arena lists;
    struct trace trace;
    struct device_handles devices; /* In the order of the trace's. */
    struct queue_handles queues;
    struct held_events held;
    size_t commands;
    size_t adds_until_look;
    const char *started;
};

static struct trace_stream *stream_of(const struct handed_trace *handed, size_t device)
{
    return handed->trace.devices.items[device].streams.items;
}

/* Reads and releases the events that are over. One that cannot be asked counts as aborted. */
static void collect(struct handed_trace *handed)
{
    size_t kept = 0;
    FOR_EACH (const struct held_event, held, &handed->held) {
        cl_int state = CL_COMPLETE;
        const cl_int status = clGetEventInfo(held->event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                             sizeof state, &state, NULL);
        if (status == CL_SUCCESS && state > CL_COMPLETE) {
            handed->held.items[kept++] = *held;
            continue;
        }
        struct traced_command *command =
            &stream_of(handed, held->device)->commands.items[held->command];
        command->fate = status == CL_SUCCESS && state == CL_COMPLETE ? FATE_STAMPED : FATE_ABORTED;
        for (unsigned stamp = 0; stamp < STAMP_COUNT; stamp++)
            stamp_read(clGetEventProfilingInfo, held->event, stamp, &command->row);
        (void)clReleaseEvent(held->event); /* It was valid a moment ago. */
    }
    handed->held.count = kept;
    handed->adds_until_look = FEWEST_BETWEEN_LOOKS + kept / 4;
}

void session_drop_trace(cll_session *session)
{
    struct handed_trace *handed = session->trace;
    if (!handed)
        return;
    FOR_EACH (const struct held_event, held, &handed->held)
        (void)clReleaseEvent(held->event); /* There is nobody to tell. */
    cll_report_destroy(handed->report);
    arena_release(&handed->lists);
    free(handed);
    session->trace = NULL;
}

static MUST_CHECK bool begin_trace(cll_session *session)
{
    struct handed_trace *handed = session->trace = calloc(1, sizeof *handed);
    TRY(handed || FAIL_MEMORY(&session->error));
    if (!session_new_report(session, &handed->report)) {
        session_drop_trace(session);
        return false;
    }
    handed->trace.limit = TRACE_DEFAULT_LIMIT;
    handed->started = clock_utc_text(&handed->report->arena);
    return true;
}

static bool kind_of(cl_command_type type, enum command_kind *kind)
{
    enum { BARRIER = 0x1205, SVM_FREE = 0x1209, SVM_FILL = 0x120B, SVM_MAP, SVM_UNMAP };
    *kind = COMMAND_COPY;
    if (type == CL_COMMAND_NDRANGE_KERNEL || type == CL_COMMAND_TASK ||
        type == CL_COMMAND_NATIVE_KERNEL)
        *kind = COMMAND_KERNEL;
    else if (type == CL_COMMAND_FILL_BUFFER || type == CL_COMMAND_FILL_IMAGE || type == SVM_FILL)
        *kind = COMMAND_FILL;
    else if (type == CL_COMMAND_MAP_BUFFER || type == CL_COMMAND_MAP_IMAGE ||
             type == CL_COMMAND_UNMAP_MEM_OBJECT || type == SVM_MAP || type == SVM_UNMAP)
        *kind = COMMAND_MAP;
    return type != CL_COMMAND_MARKER && type != CL_COMMAND_USER && type != BARRIER &&
           type != SVM_FREE;
}

struct origin {
    cl_command_queue queue;
    cl_device_id device;
    enum command_kind kind;
};

static MUST_CHECK bool find_origin(cl_event event, struct origin *origin, struct error *error)
{
    cl_command_type type = 0;
    cl_command_queue_properties properties = 0;
    TRY(CL_CALL(error, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
    TRY(kind_of(type, &origin->kind) ||
        FAIL(error, ERROR_USAGE, "the event is not that of a kernel, transfer, fill or map"));
    TRY(CL_CALL(error, clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue),
                &origin->queue, NULL));
    TRY(CL_CALL(error, clGetCommandQueueInfo, origin->queue, CL_QUEUE_PROPERTIES, sizeof properties,
                &properties, NULL));
    TRY((properties & CL_QUEUE_PROFILING_ENABLE) ||
        FAIL(error, ERROR_USAGE, "create the event's queue with CL_QUEUE_PROFILING_ENABLE"));
    return CL_CALL(error, clGetCommandQueueInfo, origin->queue, CL_QUEUE_DEVICE,
                   sizeof(cl_device_id), &origin->device, NULL);
}

static MUST_CHECK bool find_device(struct handed_trace *handed, cl_device_id handle, size_t *index,
                                   struct error *error)
{
    for (*index = 0; *index < handed->devices.count; ++*index)
        if (handed->devices.items[*index] == handle)
            return true;
    struct traced_device device = {0};
    TRY(describe_device(&handed->report->arena, handle, &device.found, &device.platform, error));
    TRY((LIST_ADD(&handed->lists, &device.streams) &&
         LIST_RESERVE(&handed->lists, &handed->trace.devices, 1) &&
         list_reserve(&handed->lists, &handed->devices, sizeof(cl_device_id), 1)) ||
        FAIL_MEMORY(error));
    handed->trace.devices.items[handed->trace.devices.count++] = device;
    handed->devices.items[handed->devices.count++] = handle;
    return true;
}

static uint16_t queue_number(struct handed_trace *handed, cl_command_queue queue)
{
    size_t number = 0;
    while (number < handed->queues.count && handed->queues.items[number] != queue)
        number++;
    if (number == handed->queues.count &&
        list_reserve(&handed->lists, &handed->queues, sizeof(cl_command_queue), 1))
        handed->queues.items[handed->queues.count++] = queue;
    return (uint16_t)number;
}

static struct traced_name *find_name(struct handed_trace *handed, struct traced_names *names,
                                     const char *text, enum command_kind kind)
{
    FOR_EACH (struct traced_name, name, names)
        if (name->kind == kind && string_equal(name->text, text))
            return name;
    const char *rest = trace_name_of_the_rest(kind);
    if (names->count >= MOST_NAMES && !string_equal(text, rest))
        return find_name(handed, names, rest, kind);
    struct traced_name *name = LIST_ADD(&handed->lists, names);
    if (name)
        *name = (struct traced_name){arena_copy(&handed->report->arena, text), kind};
    return name;
}

static MUST_CHECK bool add_command(struct handed_trace *handed, cl_event event, const char *text,
                                   struct origin origin, struct error *error)
{
    struct held_event held = {event};
    TRY(find_device(handed, origin.device, &held.device, error));
    struct trace_stream *stream = stream_of(handed, held.device);
    struct traced_name *name = find_name(handed, &stream->names, text, origin.kind);
    TRY(name || FAIL_MEMORY(error));
    if (handed->commands >= handed->trace.limit) {
        name->past_limit++;
        return true;
    }
    const bool has_place = handed->held.count < TRACE_MOST_HELD_EVENTS;
    TRY((LIST_RESERVE(&handed->lists, &stream->commands, 1) &&
         LIST_RESERVE(&handed->lists, &handed->held, 1)) ||
        FAIL_MEMORY(error));
    TRY(!has_place || CL_CALL(error, clRetainEvent, event));
    held.command = stream->commands.count++;
    stream->commands.items[held.command] = (struct traced_command){
        .row = {.name = (uint32_t)(name - stream->names.items),
                .queue = queue_number(handed, origin.queue)},
        .fate = has_place ? FATE_UNFINISHED : FATE_CROWDED_OUT,
    };
    handed->commands++;
    if (has_place)
        handed->held.items[handed->held.count++] = held;
    return arena_check(&handed->lists, error) && arena_check(&handed->report->arena, error);
}

static MUST_CHECK bool add(cll_session *session, cl_event event, const char *name)
{
    struct error *error = &session->error;
    struct origin origin;
    TRY((event && string_or(name, NULL)) ||
        FAIL(error, ERROR_USAGE, "cll_trace_add needs an event and a name"));
    TRY(!string_equal(name, TRACE_ALL_KERNELS) ||
        FAIL(error, ERROR_USAGE, "the name " TRACE_ALL_KERNELS " is the report's own"));
    TRY(find_origin(event, &origin, error) && (session->trace || begin_trace(session)));
    if (session->trace->adds_until_look-- == 0)
        collect(session->trace);
    return add_command(session->trace, event, name, origin, error);
}

cll_status cll_trace_add(cll_session *session, struct _cl_event *event, const char *name)
{
    return session ? session_status(session, add(session, event, name)) : CLL_ERROR_USAGE;
}

/* Only now, so that adding an event compares plain bytes. */
static void make_names_printable(struct handed_trace *handed)
{
    for (size_t device = 0; device < handed->trace.devices.count; device++) {
        FOR_EACH (struct traced_name, name, &stream_of(handed, device)->names) {
            const char *clean = utf8_clean(&handed->report->arena, name->text);
            name->text = *clean && !string_equal(clean, TRACE_ALL_KERNELS) ? clean : "no-name";
        }
    }
}

static MUST_CHECK bool conclude(cll_session *session, struct handed_trace *handed)
{
    struct arena *arena = &handed->report->arena;
    struct report *report = &handed->report->report;
    struct process process = {.started = handed->started};
    collect(handed);
    make_names_printable(handed);
    report->label = arena_copy(arena, string_or(session->label, ""));
    return time_host_controls(arena, &process.controls, &session->error) &&
           trace_report(arena, &handed->trace, &process, report, &session->error) &&
           findings_add(arena, report, find_in_trace, &session->error);
}

static MUST_CHECK bool make_report(cll_session *session, cll_report **report)
{
    TRY(report ||
        FAIL(&session->error, ERROR_USAGE, "cll_trace_report needs a place for the report"));
    TRY((session->trace && session->trace->commands > 0) ||
        FAIL(&session->error, ERROR_USAGE, "no event has been handed over with cll_trace_add"));
    const bool concluded = conclude(session, session->trace);
    if (concluded) {
        *report = session->trace->report;
        session->trace->report = NULL;
    }
    session_drop_trace(session);
    return concluded;
}

cll_status cll_trace_report(cll_session *session, cll_report **report)
{
    if (report)
        *report = NULL;
    return session ? session_status(session, make_report(session, report)) : CLL_ERROR_USAGE;
}
