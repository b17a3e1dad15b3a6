/* A launcher runs a sweep's jobs and gives back their outcomes. The command line's launcher starts
 * a cllatency-worker for each job, under a watchdog. The library's runs the job in its own process.
 * The rest of the sweep does not know which it has, so a test can give it a third. */
#pragma once

#include "model/job.h"
#include "model/recording.h"
#include "plan/planner.h"
#include "wire/wire.h"

/* At most this many workers are alive together to take turns. Each holds a context, which on a GPU
 * may take half a gigabyte. */
enum { MOST_LIVE_WORKERS = 6 };

enum worker_ending {
    WORKER_DONE,
    WORKER_FAILED,
    WORKER_HUNG,
    WORKER_INTERRUPTED,
    WORKER_YIELDED, /* It has not ended, but waits for its next turn. */
};

struct worker_outcome {
    enum worker_ending ending;
    const char *reason;   /* The step, what happened, and the last lines printed. */
    const char *bad_exit; /* The same, of a worker that failed after its work was done. */
    bool device_is_gone;
    bool is_users_mistake;
    size_t tasks_done;
    size_t yields; /* The turns that it has ended. */
    struct surroundings surroundings;
    struct inventory inventory;
    struct profile profile;
    struct recordings recordings;
    const char *step;      /* The latest. */
    const char *complaint; /* The worker's own account of its failure. */
};

struct launcher {
    struct arena *arena;
    /* A job that fails still has an outcome. It returns false only if this process cannot go on. */
    MUST_CHECK bool (*run)(const struct launcher *launcher, const struct job *job,
                           struct worker_outcome *outcome, struct error *error);
    void *user;

    /* The remaining fields are only for workers. run_in_turns starts one for each job, and lets
     * only one of them run at a time, beginning with the first. */
    MUST_CHECK bool (*run_in_turns)(const struct launcher *const launchers[],
                                    const struct job jobs[], struct worker_outcome outcomes[],
                                    size_t count, struct error *error);
    const char *program;
    struct strings environment; /* As for child_start. */
    double timeout_ns;
    /* Called several times a second, with the worker's latest step. Returns false to interrupt. */
    bool (*watch)(void *user, const char *step);
};

/* Adds one of the job's messages to its outcome. */
MUST_CHECK bool outcome_take(struct arena *arena, struct worker_outcome *outcome,
                             const struct wire_record *message, struct error *error);

/* Makes a launcher that starts workers. */
MUST_CHECK bool launcher_init(struct arena *arena, struct launcher *launcher, struct error *error);

/* Starts a worker, and watches it until it ends. */
MUST_CHECK bool worker_run(const struct launcher *launcher, const struct job *job,
                           struct worker_outcome *outcome, struct error *error);

/* The launcher's run_in_turns, for up to MOST_LIVE_WORKERS jobs. */
MUST_CHECK bool workers_run_in_turns(const struct launcher *const launchers[],
                                     const struct job jobs[], struct worker_outcome outcomes[],
                                     size_t count, struct error *error);

/* Finds a file that is installed with cllatency, relative to the running program, so that an
 * installed tree can be moved. `build_folder` is where the build puts it, as in "src/worker". */
MUST_CHECK bool helper_find(struct arena *arena, const char *name, const char *build_folder,
                            const char **path, struct error *error);
