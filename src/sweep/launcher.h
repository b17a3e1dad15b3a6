/* Where a sweep's jobs run: in workers, or for the library in this process. */
#pragma once

#include "model/job.h"
#include "model/recording.h"
#include "wire/wire.h"

/* A heat is the workers that are alive together, and take turns. Each holds a context, which on a
 * GPU may take half a gigabyte. */
enum { LARGEST_HEAT = 6 };

enum worker_ending {
    WORKER_DONE,
    WORKER_FAILED,
    WORKER_HUNG,
    WORKER_INTERRUPTED,
    WORKER_RESTS, /* It has not ended, but waits for its next turn. */
};

struct worker_outcome {
    enum worker_ending ending;
    const char *reason;   /* The step, what happened, and the last lines printed. */
    const char *bad_exit; /* The same, of a worker that failed after its work was done. */
    bool device_is_gone;
    size_t tasks_done;
    size_t rests;
    struct surroundings surroundings;
    struct inventory inventory;
    struct profile profile;
    struct recordings recordings;
    const char *step;      /* The latest. */
    const char *complaint; /* The worker's own account of its failure. */
};

struct launcher {
    struct arena *arena;
    /* A job that fails is an outcome. False only where this process cannot go on. */
    MUST_CHECK bool (*run)(const struct launcher *launcher, const struct job *job,
                           struct worker_outcome *outcome, struct error *error);
    void *user;

    /* The rest is for workers. Of a heat, only one runs at a time, and the first leads. */
    MUST_CHECK bool (*run_heat)(const struct launcher *const launchers[], const struct job jobs[],
                                struct worker_outcome outcomes[], size_t count,
                                struct error *error);
    const char *program;
    struct strings environment; /* As for child_start. */
    double timeout_ns;
    /* Called several times a second, with the worker's latest step. Returns false to interrupt. */
    bool (*watch)(void *user, const char *step);
};

/* Adds one of the job's messages to its outcome. */
MUST_CHECK bool outcome_take(struct arena *arena, struct worker_outcome *outcome,
                             const struct wire_record *message, struct error *error);
