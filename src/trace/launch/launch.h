/* The steps that tracing.c takes once the program has ended, in their order. */
#pragma once

#include "sweep/sweep.h"
#include "trace/analysis/report.h"

struct spool_reader {
    struct arena *arena; /* For texts. */
    struct arena lists;  /* For the bulk, which the report does not need. */
    struct trace trace;
    size_t spools;
    size_t commands;     /* Recorded so far; the trace's limit holds for all processes together. */
    const char *failure; /* The latest reason why a spool is not whole. */
};

/* A damaged spool gives what is sound of it, and a failure. */
MUST_CHECK bool spool_read(struct spool_reader *reader, const char *path, struct error *error);

struct playing {
    struct arena *arena;
    double budget_ns;                                             /* For all devices together. */
    void (*show_progress)(const struct sweep_progress *progress); /* NULL ends it. */

    /* Private. */
    struct sweep sweep;
    int64_t deadline_ns;
};

/* It starts workers only when it is asked to play. */
struct trace_player playing_begin(struct playing *playing);
void playing_end(struct playing *playing);

/* Gives each finding's sites their names. Its summary gets a sentence that says where. `folder` is
 * for temporary files. */
void sites_resolve(struct arena *arena, const char *folder, struct report *report);

/* Gives each frame its function, file and line, where they are known. Code that was inlined
 * gives a frame for each function. The tool's answers go through a file in `folder`. */
struct sites symbols_look_up(struct arena *arena, const char *folder, const struct sites *frames,
                             bool *lacks_tool);
