/* The timeline: what a device was doing at each moment of one traced process.
 *
 * Each command has four profiling stamps: QUEUED, SUBMIT, START and END. The span runs from the
 * first QUEUED to the last END. With the commands sorted by START, every moment of it gets one
 * owner:
 *
 *     previous END        QUEUED          START           END
 *          |--- starved ----|--- driver ----|---- busy ----|
 *
 * The device is starved while it is idle and the host has not enqueued the next command, or still
 * holds it back with a user event. Once that command is ready, idle time is the driver's. A command
 * that is enqueued while an earlier one runs leaves no starved time, and its wait behind that one
 * is busy time. A gap next to faulty or missing stamps is unexplained. The four parts add up to the
 * span.
 *
 * The host's calls are on another clock, so they are never subtracted from stamps. They tell which
 * kernels were waited for (waits.c) and where the start-up ends (steady.c), and can be walked
 * together with the commands (steps.c). */
#pragma once

#include "analysis/audit.h"
#include "model/trace.h"
#include "trace/functions.h"

#define NO_ROW SIZE_MAX

enum span_part { SPAN_BUSY, SPAN_STARVED, SPAN_DRIVER, SPAN_UNEXPLAINED, SPAN_PART_COUNT };

/* The owners of the steady part's time, as account.h explains them. */
enum part {
    PART_RUNNING,
    PART_DRIVER,
    PART_ENQUEUE,
    PART_RETURN, /* From END until a wait returns. */
    PART_CALLBACK,
    PART_OWN_WORK, /* It is booked to the next command. */
    COMMAND_PART_COUNT,
    PART_CALLS = COMMAND_PART_COUNT,
    PART_RECORDER,
    PART_UNKNOWN,
    PART_COUNT,
};

/* A command's line in the account. */
struct entry {
    float ns[COMMAND_PART_COUNT];
    uint32_t type;
    uint32_t depth;    /* How many earlier commands had not ended when it was enqueued. */
    uint8_t explained; /* A bit for each part that a finding has explained. */
    bool is_estimated; /* Its stamps do not tell when it ran. */
    bool follows_wait; /* The device ran dry before it, while the host waited. */
};

/* A command, and what the timeline has found out about it. Times are on the event clock unless they
 * say otherwise, and NaN where they cannot be told. */
struct timed_command {
    const struct timeline *timeline;
    const struct traced_command *command;
    const struct timed_command *previous;    /* Of those that started earlier, the last to end. */
    const struct timed_command *next_kernel; /* In the order of enqueueing. */
    size_t row;                              /* In the audited table, or NO_ROW. */
    double idle_ns;                          /* Before it started, with no command running. */
    double driver_ns;                        /* The part of that in which it was ready to run. */
    double idle_so_far_ns;                   /* Starved and driver time up to its start. */
    double waited_ns; /* Host time in waits for this kernel before its thread's next. */
    float part_ns[SPAN_PART_COUNT]; /* What it and the time before it add to the span. */
    struct entry entry;
    uint8_t kind;         /* enum command_kind */
    uint8_t waited_with;  /* enum call_kind */
    uint8_t fault;        /* Why idle_ns or driver_ns is NaN, where the stamps are to blame. */
    bool is_first;        /* No earlier command has its name. */
    bool was_waited_for;  /* Before the next launch. */
    bool follows_unknown; /* The command enqueued before it has no usable START and END. */
    bool was_ready_early; /* Before the previous command ended. */
    bool was_gated;       /* It started only after the host had set a user event. */
};

LIST_TYPE(timed_commands, struct timed_command);

/* When the host began a flush, or set a user event. */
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

/* Its commands point back at it, so it must not move after timeline_begin. */
struct timeline {
    const struct trace_stream *stream;
    struct timed_commands commands;
    struct command_table table; /* The commands that have stamps. */
    struct audited_table audited;
    struct moments flushes;     /* By queue, then by time. */
    struct moments user_events; /* By time. */
    int64_t last_poll_ns;       /* When a poll last found a command unfinished, or 0. */
    struct steady_part steady;
    double part_ns[SPAN_PART_COUNT];
    size_t rows_before_wrap; /* All of them, unless the stamps' counter wrapped. */
};

LIST_TYPE(timelines, struct timeline);

/* A timeline is made by the next four functions, in their order. The first only collects the
 * stamps, because the audit needs the clock's step, which is found from the stamps of all
 * processes. */
MUST_CHECK bool timeline_begin(struct arena *arena, const struct trace_stream *stream,
                               struct timeline *timeline, struct error *error);

MUST_CHECK bool timeline_audit(struct arena *arena, struct stamp_clock clock,
                               struct timeline *timeline, struct error *error);
MUST_CHECK bool timeline_split_span(struct arena *arena, struct timeline *timeline,
                                    struct error *error);

/* If the user's choice holds no command, the steady part's `first` equals its `end`. */
void timeline_find_steady_part(struct arena *arena, struct steady_choice choice,
                               struct timeline *timeline);

/* Event time over host time: the rate nearest to 1 that the host's waits allow. NaN where they are
 * too few or too long to say. */
double timelines_stamp_scale(struct arena *scratch, const struct timelines *timelines);

/* The time between two of the command's own stamps. It is NaN if it has no stamps, or if they are
 * faulty, which `fault` then tells. `fault` may be NULL. */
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

/* What is known of a queue of the process. A hand-over's are taken to be in order. */
static inline struct traced_queue timeline_queue(const struct timeline *timeline, uint16_t queue)
{
    const struct traced_queues *queues = &timeline->stream->host.queues;
    return queue < queues->count ? queues->items[queue] : (struct traced_queue){0};
}

/* Whether it was ready before the previous command ended, and that one was on another queue. */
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

/* A time of the host's, counted from the beginning of the steady part. */
static inline double steady_time_ns(const struct timeline *timeline, int64_t time_ns)
{
    return (double)(time_ns - timeline->steady.begin_ns);
}

static inline bool timeline_has_wrapped(const struct timeline *timeline)
{
    return timeline->rows_before_wrap < timeline->table.rows.count;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH_STEADY(timed, timeline)                            \
    for (const struct timed_command *timed =                        \
             (timeline)->commands.items + (timeline)->steady.first; \
         timed < (timeline)->commands.items + (timeline)->steady.end; timed++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* For timeline_begin: marks the kernels that were waited for, and lists flushes and user events. */
void waits_attach(struct arena *arena, struct timeline *timeline);

/* The host's time from the enqueue to the last user event that it set before the command began. */
double waits_gated_ns(const struct timed_command *timed, double queued_to_start_ns);

/* For a command enqueued on an idle device, the host's time until the program next flushed the
 * queue or waited on it; NaN where that is short. */
double waits_unflushed_ns(const struct timed_command *timed);

/* The same, but NaN as well where SUBMIT came sooner than that flush. For a command that was never
 * flushed and never ended, the time until the program stopped polling. */
double waits_held_ns(const struct timed_command *timed);

/* The wait on the driver, less the time in which only a flush was missing. */
double waits_first_launch_ns(const struct timed_command *timed);

/* A step is one OpenCL call, or a run of brief ones. Times are the host's. */
struct step {
    const struct timeline *timeline;
    int64_t begin_ns;
    int64_t end_ns;
    double time_ns;  /* In its activity. The rest of a run is the program's own work. */
    double pause_ns; /* Since the step before it, if that was the same thread's. */
    size_t count;
    enum function function;
    enum host_activity activity;
    struct caller caller;
    const struct timed_command *command; /* One of these two. */
    const struct traced_call *call;
};

static inline bool activity_makes_objects(enum host_activity activity)
{
    return activity == HOST_BUILDS || activity == HOST_ALLOCATIONS ||
           activity == HOST_KERNEL_CREATION;
}

/* Whether the call is one that the program would have to change. */
typedef bool call_filter(const struct step *step, const void *context);

/* An iterator, for steps_next. */
struct steps {
    const struct timeline *timeline;
    uint16_t thread; /* 0 for all, and then only each thread's steps are in order. */
    int64_t from_ns;
    int64_t until_ns;
    size_t next_command;
    size_t next_call;
    int64_t reached_ns;
    uint16_t latest_thread;
};

struct steps steps_of_process(const struct timeline *timeline);

/* Those that begin in the steady part: of all threads, or of the one that enqueues most. */
struct steps steps_of_steady_part(const struct timeline *timeline);
struct steps steps_of_steady_thread(const struct timeline *timeline);

bool steps_next(struct steps *steps, struct step *step);
