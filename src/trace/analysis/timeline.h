/* What a device was doing between the commands of one traced process. */
#pragma once

#include "analysis/audit.h"
#include "model/trace.h"

#define NO_ROW SIZE_MAX

enum span_part { SPAN_BUSY, SPAN_STARVED, SPAN_DRIVER, SPAN_UNEXPLAINED, SPAN_PART_COUNT };

/* Times are on the event clock unless they say otherwise, and NaN where they cannot be told. */
struct timed_command {
    const struct timeline *timeline;
    const struct traced_command *command;
    const struct timed_command *previous;    /* Of those that started earlier, the last to end. */
    const struct timed_command *next_kernel; /* In the order of enqueueing. */
    size_t row;                              /* In the audited table, or NO_ROW. */
    double idle_ns;                          /* Before it started, with no command running. */
    double driver_ns;                        /* The part of that in which it was ready to run. */
    double idle_so_far_ns;
    double waited_ns; /* Host time in waits for this kernel before its thread's next. */
    float part_ns[SPAN_PART_COUNT]; /* What it and the time before it add to the span. */
    uint8_t kind;
    uint8_t waited_with;
    uint8_t fault;       /* Why idle_ns or driver_ns is NaN, where the stamps are to blame. */
    bool is_first;       /* Of its name. */
    bool was_waited_for; /* Before the next launch. */
    bool follows_unknown;
    bool was_ready_early; /* Before the previous command ended. */
    bool was_gated;       /* It started only after the host had set a user event. */
};

LIST_TYPE(timed_commands, struct timed_command);

/* When the host began a call. */
struct moment {
    int64_t begin_ns;
    uint16_t queue;
};

LIST_TYPE(moments, struct moment);

/* Times are the host's. */
struct steady_part {
    int64_t origin_ns; /* The process's first OpenCL call. */
    int64_t begin_ns;
    int64_t end_ns;
    size_t first; /* Its commands, by position; `end` is the one after them. */
    size_t end;
    uint16_t thread;  /* The one that enqueued most of them, */
    size_t by_thread; /* and how many. */
};

/* It must not move once it is begun. */
struct timeline {
    const struct trace_stream *stream;
    struct timed_commands commands;
    struct command_table table; /* The commands that have stamps. */
    struct audited_table audited;
    struct moments flushes;     /* By queue, then by time. */
    struct moments user_events; /* By time. */
    struct steady_part steady;
    double part_ns[SPAN_PART_COUNT];
    size_t rows_before_wrap; /* All of them, unless the stamps' counter wrapped. */
};

LIST_TYPE(timelines, struct timeline);

/* Fills in the table, so that the clock's step can be found from those of all processes. */
MUST_CHECK bool timeline_begin(struct arena *arena, const struct trace_stream *stream,
                               struct timeline *timeline, struct error *error);

/* Splits the span, once the table has been audited. */
MUST_CHECK bool timeline_finish(struct arena *arena, struct timeline *timeline,
                                struct error *error);

/* Between two of the command's own stamps. NaN without a fault where it has none. */
double timeline_phase(const struct timed_command *timed, enum stamp from, enum stamp to,
                      enum stamp_fault *fault);

static inline double timeline_enqueue_ns(const struct timed_command *timed)
{
    return (double)(timed->command->row.host_enqueued - timed->command->row.host_begin);
}

static inline size_t timeline_position(const struct timed_command *timed)
{
    return (size_t)(timed - timed->timeline->commands.items);
}

static inline const char *timeline_name(const struct timed_command *timed)
{
    return timed->timeline->stream->names.items[timed->command->row.name].text;
}

/* Whether it was there in time, and followed a command of another queue. */
static inline bool timeline_crosses_queues(const struct timed_command *timed)
{
    return timed->was_ready_early &&
           timed->command->row.queue != timed->previous->command->row.queue;
}

/* The command after it in the order of enqueueing, or NULL. */
static inline const struct timed_command *timeline_next(const struct timed_command *timed)
{
    return timeline_position(timed) + 1 < timed->timeline->commands.count ? timed + 1 : NULL;
}
