/* Runs one worker to its end, under a watchdog. */
#pragma once

#include "model/job.h"
#include "model/recording.h"
#include "plan/planner.h"
#include "wire/messages.h"

struct launcher {
    struct arena *arena;
    const char *program;
    struct strings environment; /* As for child_start. */
    double timeout_ns;
    /* Called several times a second, with the worker's latest step. Returns false to interrupt. */
    bool (*watch)(void *user, const char *step);
    void *user;
};

enum worker_ending { WORKER_DONE, WORKER_FAILED, WORKER_HUNG, WORKER_INTERRUPTED };

struct worker_outcome {
    enum worker_ending ending;
    const char *reason; /* The step, what happened, and the last lines printed. */
    size_t tasks_done;
    struct surroundings surroundings;
    struct inventory inventory;
    struct profile profile;
    struct recordings recordings;
};

MUST_CHECK bool launcher_init(struct arena *arena, struct launcher *launcher, struct error *error);

/* A worker that fails is an outcome. False only where this process cannot go on. */
MUST_CHECK bool worker_run(const struct launcher *launcher, const struct job *job,
                           struct worker_outcome *outcome, struct error *error);
