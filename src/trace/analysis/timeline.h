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
    double waited_ns; /* Host time in waits between this kernel and its thread's next. */
    uint8_t kind;
    uint8_t waited_with;
    uint8_t fault; /* Why idle_ns or driver_ns is NaN, where the stamps are to blame. */
    bool is_first; /* Of its name. */
    bool follows_unknown;
    bool was_ready_early; /* Before the previous command ended. */
    bool was_gated;       /* It started only after the host had set a user event. */
};

LIST_TYPE(timed_commands, struct timed_command);

/* It must not move once it is begun. */
struct timeline {
    const struct trace_stream *stream;
    struct timed_commands commands;
    struct command_table table; /* The commands that have stamps. */
    struct audited_table audited;
    struct traced_calls flushes;     /* By queue, then by time. */
    struct traced_calls user_events; /* By time. */
    double part_ns[SPAN_PART_COUNT];
    size_t rows_before_wrap; /* All of them, unless the stamps' counter wrapped. */
    size_t untimed;          /* Commands without a sound duration. */
    size_t unsplit;          /* Commands whose faulty stamps left time unexplained. */
};

/* Fills in the table, so that the clock's step can be found from those of all processes. */
MUST_CHECK bool timeline_begin(struct arena *arena, const struct trace_stream *stream,
                               struct timeline *timeline, struct error *error);

/* Splits the span, once the table has been audited. */
MUST_CHECK bool timeline_finish(struct arena *arena, struct timeline *timeline,
                                struct error *error);

/* Between two of the command's own stamps. NaN without a fault where it has none. */
double timeline_phase(const struct timed_command *timed, enum stamp from, enum stamp to,
                      enum stamp_fault *fault);

/* For a command enqueued on an idle device, the host's time until the program next flushed the
 * queue or waited on it; NaN where that is short. */
double timeline_unflushed_ns(const struct timed_command *timed);

/* The same, but NaN as well where SUBMIT came sooner than that flush. */
double timeline_held_ns(const struct timed_command *timed);
