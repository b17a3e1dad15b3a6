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

enum command_kind { COMMAND_KERNEL, COMMAND_COPY, COMMAND_FILL, COMMAND_MAP, COMMAND_KIND_COUNT };

enum command_state {
    STATE_UNFINISHED, /* Not seen to complete before the program ended. */
    STATE_STAMPED,
    STATE_ABORTED, /* Its event has an error for a status. */
    STATE_CROWDED_OUT,
    STATE_COUNT,
};

enum call_kind {
    CALL_FINISH,
    CALL_WAIT_FOR_EVENTS,
    CALL_BLOCKING_COMMAND,
    CALL_FLUSH,
    CALL_IMPLIED_FLUSH, /* A queue's release, or a wait that is listed under another queue. */
    CALL_SET_USER_EVENT,
    CALL_KIND_COUNT,
};

static inline bool call_is_wait(enum call_kind kind)
{
    return kind <= CALL_BLOCKING_COMMAND;
}

/* For the waits, and clFlush. */
static inline const char *call_name(enum call_kind kind)
{
    static const char *const names[] = {"clFinish", "clWaitForEvents", "blocking transfers",
                                        "clFlush"};
    return names[kind];
}

static inline const char *command_kind_name(enum command_kind kind)
{
    static const char *const names[] = {"kernel", "copy", "fill", "map"};
    return names[kind];
}

struct traced_name {
    const char *text;
    enum command_kind kind;
    size_t past_limit; /* Commands of this name that were only counted. */
};

struct traced_command {
    struct command_row row;
    uint64_t size;       /* Work-items or bytes; 0 where unknown. */
    uint32_t group_size; /* 0 where the driver chooses. */
    uint8_t state;       /* enum command_state */
    bool blocking;
};

struct traced_call {
    int64_t begin_ns;
    int64_t end_ns;
    size_t after; /* The calling thread's latest kernel, counted from 1; or 0. */
    enum call_kind kind;
    uint16_t queue;
};

LIST_TYPE(traced_names, struct traced_name);
LIST_TYPE(traced_commands, struct traced_command);
LIST_TYPE(traced_calls, struct traced_call);

/* One process on one device, with the commands in the order of their enqueueing. */
struct trace_stream {
    struct traced_names names;
    struct traced_commands commands;
    struct traced_calls calls;
};

LIST_TYPE(trace_streams, struct trace_stream);

struct traced_device {
    struct found_device found;
    struct platform platform;
    struct trace_streams streams; /* At least one. */
    const char *failure;          /* Why the recording is not whole, or NULL. */
};

LIST_TYPE(traced_devices, struct traced_device);

struct trace {
    struct traced_devices devices;
    size_t limit;
    bool saw_calls; /* False where a program handed over its events, and so no host times. */
};

/* Names with a hyphen are no kernel's. */
#define TRACE_ALL_KERNELS "all-kernels"
#define TRACE_OTHER_KERNELS "other-kernels"

/* For commands whose names are too many. */
static inline const char *trace_name_of_the_rest(enum command_kind kind)
{
    return kind == COMMAND_KERNEL ? TRACE_OTHER_KERNELS : "other-commands";
}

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
