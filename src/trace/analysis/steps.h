/* A process's calls and commands as one sequence. */
#pragma once

#include "trace/analysis/timeline.h"
#include "trace/functions.h"

/* One call, or a run of brief ones. Times are the host's. */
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
