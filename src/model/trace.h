/* What a program's own commands did, before any judgement. */
#pragma once

#include "base/string.h"
#include "model/identity.h"
#include "model/recording.h"
#include "model/result.h"

#define TRACE_EXPERIMENT "trace"

/* Commands past the first are only counted, and so are those enqueued while the second is
 * reached by commands that have not completed. */
enum { TRACE_DEFAULT_LIMIT = 2000000, TRACE_MOST_HELD_EVENTS = 32768 };

enum command_kind {
    COMMAND_KERNEL,
    COMMAND_COPY,
    COMMAND_FILL,
    COMMAND_MAP,
    COMMAND_BUFFER, /* Of cl_khr_command_buffer. */
    COMMAND_OTHER,
    COMMAND_KIND_COUNT,
};

enum command_state {
    STATE_UNFINISHED, /* Not seen to complete before the program ended. */
    STATE_STAMPED,
    STATE_ABORTED, /* Its event has an error for a status. */
    STATE_CROWDED_OUT,
    STATE_BETWEEN_BURSTS, /* A light trace asked for no event. */
    STATE_UNPROFILED,     /* Its queue was made where the recorder could not turn profiling on. */
    STATE_COUNT,
};

enum call_kind {
    CALL_FINISH,
    CALL_WAIT_FOR_EVENTS,
    CALL_BLOCKING_COMMAND,
    CALL_POLL, /* Questions about an event's status, until it was complete. */
    CALL_FLUSH,
    CALL_IMPLIED_FLUSH, /* A queue's release, or a wait that is listed under another queue. */
    CALL_SET_USER_EVENT,
    CALL_UNFINISHED_POLL,
    CALL_MARKER, /* Or a barrier. */
    CALL_SET_CALLBACK,
    CALL_CREATE_BUFFER,
    CALL_RELEASE_BUFFER, /* The program's last release of a buffer or an image. */
    CALL_REFERENCE,      /* A retain, or a release that leaves the object alive. */
    CALL_OTHER,
    CALL_KIND_COUNT,
};

enum held_kind { HELD_EVENT, HELD_MEMORY, HELD_KERNEL, HELD_OTHER };

/* What a thread of the program can be doing. */
enum host_activity {
    HOST_OWN_WORK,
    HOST_WAITS,
    HOST_ENQUEUES,
    HOST_BUILDS,
    HOST_ALLOCATIONS,
    HOST_KERNEL_CREATION,
    HOST_OTHER_CALLS,
    HOST_RECORDER,
    HOST_OTHER_THREADS, /* The device waited for another thread than the one that is followed. */
    HOST_ACTIVITY_COUNT,
};

static inline bool call_is_wait(enum call_kind kind)
{
    return kind <= CALL_POLL;
}

/* For the waits, and clFlush. */
static inline const char *call_name(enum call_kind kind)
{
    static const char *const names[] = {"clFinish", "clWaitForEvents", "blocking transfers",
                                        "polling", "clFlush"};
    return names[kind];
}

static inline const char *command_kind_name(enum command_kind kind)
{
    static const char *const names[] = {"kernel", "copy", "fill", "map", "buffer", "other"};
    return names[kind];
}

struct traced_name {
    const char *text;
    enum command_kind kind;
    size_t past_limit; /* Commands of this name that were only counted. */
    uint16_t arguments;
    uint16_t buffer_arguments; /* Those set to a buffer, an image or SVM before the first launch. */
};

struct traced_queue {
    bool is_out_of_order;
    bool asks_for_profiling; /* The program itself did. */
    bool is_switched;        /* It had profiling only for the commands with stamps. */
};

/* What a wait list names beyond the order of its own queue: the latest command of each of up to two
 * queues. Commands are counted from 1, in the order of their device's, and 0 is none. A marker's
 * event stands for the command before it in its queue. */
struct wait_list {
    uint32_t commands[2];
};

struct caller {
    uint32_t recorder_ns; /* The recorder's own work on this thread since its previous record, */
    uint32_t brief_ns;    /* and the time in calls too brief to get a record. */
    uint16_t thread;      /* Counted from 1. */
    uint16_t stack;       /* Likewise; 0 where none was sampled. */
};

struct traced_command {
    struct command_row row;
    uint64_t size;       /* Work-items or bytes; 0 where unknown. */
    uint32_t group_size; /* 0 where the driver chooses. */
    struct caller caller;
    struct wait_list wait_list;
    int64_t callback_ns;      /* When its first callback for CL_COMPLETE began to run, or 0. */
    uint32_t live_objects;    /* Events, memory objects and kernels that the program holds, */
    uint8_t commonest_object; /* and the enum held_kind of most of them. */
    uint8_t function;         /* enum function */
    uint8_t state;            /* enum command_state */
    bool blocking;
    bool is_pinned : 1;   /* Its host memory is SVM, or a mapping of CL_MEM_ALLOC_HOST_PTR. */
    bool gives_event : 1; /* To the program. */
};

/* Brief calls of one function in a row are one record. Commands are counted from 1, in the order
 * of their device's, and 0 is none. */
struct traced_call {
    int64_t begin_ns;
    int64_t end_ns;
    uint32_t count;      /* 0 where another record has the same call. */
    uint32_t between_ns; /* Outside the calls. */
    uint32_t after;      /* For a wait: the calling thread's latest kernel. */
    uint32_t awaited;    /* For a wait, a poll or a callback: the last command that it awaits. */
    struct caller caller;
    union {
        struct {
            struct wait_list wait_list;
            bool gives_event;
        } marker;
        struct {
            uint64_t bytes; /* These two are known only at its creation. */
            uint32_t flags;
            uint32_t key; /* The same at its creation and release, and used again afterwards. */
        } buffer;
        uint32_t question; /* What clGetDeviceInfo was asked. */
    };
    uint16_t queue; /* These two are known where `awaited` is, and for a flush or a marker. */
    uint8_t device;
    uint8_t function; /* enum function */
    uint8_t kind;     /* enum call_kind */
};

static inline double call_inside_ns(const struct traced_call *call)
{
    return (double)(call->end_ns - call->begin_ns - call->between_ns);
}

/* Of all calls of one function, recorded or not. */
struct call_total {
    uint64_t count;
    uint64_t time_ns;
    uint64_t brief_count; /* The part of both that got no record. */
    uint64_t brief_ns;
};

LIST_TYPE(traced_names, struct traced_name);
LIST_TYPE(traced_queues, struct traced_queue);
LIST_TYPE(traced_commands, struct traced_command);
LIST_TYPE(traced_calls, struct traced_call);

/* What the devices of one process share. */
struct traced_host {
    struct traced_calls calls;       /* In the order of their ends. */
    struct traced_queues queues;     /* By the `queue` of a command or a call. */
    const struct call_total *totals; /* By enum function. */
    struct strings stacks;           /* A line for each frame: see findings/sites.c. */
    const char *program;             /* Its file. */
    const char *unseen_function;     /* One that enqueues behind the recorder's back, or NULL. */
    bool uses_several_devices;
};

/* One process on one device, with the commands in the order of their enqueueing. */
struct trace_stream {
    struct traced_names names;
    struct traced_commands commands;
    struct traced_host host;
    size_t device; /* Its number in the calls. */
};

LIST_TYPE(trace_streams, struct trace_stream);

struct traced_device {
    struct found_device found;
    struct platform platform;
    struct trace_streams streams; /* At least one. */
    const char *failure;          /* Why the recording is not whole, or NULL. */
};

LIST_TYPE(traced_devices, struct traced_device);

/* The steady part as the user chose it, counted from a process's first OpenCL call. */
struct steady_choice {
    bool has_from;
    bool has_until;
    double from_ns;
    double until_ns;
};

struct trace {
    struct traced_devices devices;
    size_t limit;
    struct steady_choice steady;
    bool saw_calls; /* False where a program handed over its events, and so no host times. */
    bool is_light;  /* Only bursts of commands have stamps. */
};

/* Names with a hyphen are no kernel's. */
#define TRACE_ALL_KERNELS "all-kernels"
#define TRACE_OTHER_KERNELS "other-kernels"

/* For commands whose names are too many. */
static inline const char *trace_name_of_the_rest(enum command_kind kind)
{
    return kind == COMMAND_KERNEL ? TRACE_OTHER_KERNELS : "other-commands";
}

/* Among the parameters of every result. */
#define TRACE_SOURCE_KEY "source"
#define TRACE_LIGHT_SOURCE "light"

/* Among the parameters of the results that concern one name. */
#define TRACE_COMMAND_KEY "command"

/* Keys of `observed`; docs/tracing.md says what they mean. */
#define TRACE_KIND_KEY "kind"
#define TRACE_COMMANDS_KEY "commands"
#define TRACE_TOTAL_KEY "total_ns"
#define TRACE_ENQUEUE_KEY "enqueue_ns"
#define TRACE_WAITED_KEY "waited_for"
#define TRACE_WAITED_WITH_KEY "waited_with"
#define TRACE_WAITED_IDLE_KEY "waited_idle_ns"
#define TRACE_LAUNCH_IDLE_KEY "launch_idle_ns"
#define TRACE_WORK_ITEMS_KEY "work_items"
#define TRACE_BYTES_KEY "bytes"
#define TRACE_TOTAL_BYTES_KEY "total_bytes"
#define TRACE_CALLS_KEY "calls"
#define TRACE_IN_START_UP_KEY "in_start_up_ns"
#define TRACE_IN_STEADY_KEY "in_steady_ns"
#define TRACE_UNTRACED_KEY "untraced_ns"
#define TRACE_LAUNCH_COST_KEY "launch_cost_ns"
#define TRACE_DEVICE_WORK_KEY "device_work_ns"
#define TRACE_GOES_WITH_KEY "goes_with"
#define TRACE_UNPREDICTED_KEY "unpredicted"

#define TRACE_SPAN TRACE_EXPERIMENT ".span"
#define TRACE_START_UP TRACE_EXPERIMENT ".start_up"
#define TRACE_STEADY TRACE_EXPERIMENT ".steady"
#define TRACE_ACCOUNT TRACE_EXPERIMENT ".account"
#define TRACE_STEADY_SPAN TRACE_STEADY ".span"

/* Each series has one measure of every name. */
#define TRACE_SERIES(measure) TRACE_EXPERIMENT "." measure

/* The name whose commands a result concerns; NULL for one of the device as a whole. */
static inline const char *trace_command_of(const struct result *result)
{
    return properties_text(&result->parameters, TRACE_COMMAND_KEY);
}

/* Whether it is the series' measure of one name, and not of all kernels together. */
static inline bool trace_is_of_one_name(const struct result *result, const char *series)
{
    return string_equal(result->series, series) &&
           !string_equal(trace_command_of(result), TRACE_ALL_KERNELS);
}

/* Another measure of the same name, whatever its status; or NULL. */
static inline const struct result *trace_sibling(const struct results *results,
                                                 const struct result *result, const char *series)
{
    FOR_EACH (const struct result, other, results)
        if (string_equal(other->series, series) &&
            string_equal(trace_command_of(other), trace_command_of(result)))
            return other;
    return NULL;
}
