/* A sweep, step by step, so that several can take turns. */
#pragma once

#include "sweep/device_run.h"
#include "sweep/discovery.h"

struct sweep_progress {
    const char *device; /* NULL while devices are being listed. */
    const char *step;
    size_t process; /* From 1; 0 while probing. */
    size_t workers_done;
    size_t workers;
};

/* Returns false to interrupt: the step under way then fails with ERROR_CANCELLED. */
typedef bool (*sweep_observer)(void *user, const struct sweep_progress *progress);

LIST_TYPE(device_runs, struct device_run);

/* It must not move once it is open. */
struct sweep {
    struct arena *arena;
    struct report report;
    struct launcher launcher;
    struct driver_folders folders;
    struct inventory inventory;
    struct device_runs runs;
    struct sweep_progress progress;
    sweep_observer observer;
    void *user;
};

/* Lists the devices. The sweep brings its arena and its observer, and `environment` has changes as
 * for child_start. Call sweep_close whether or not it succeeds. */
MUST_CHECK bool sweep_open(struct sweep *sweep, const struct plan *plan, struct strings environment,
                           struct error *error);
void sweep_close(struct sweep *sweep);

/* Takes up the devices that the plan selects, or just these. */
MUST_CHECK bool sweep_select(struct sweep *sweep, struct error *error);
MUST_CHECK bool sweep_take(struct sweep *sweep, const struct found_devices *devices,
                           struct error *error);

/* Its run of the device that `run` has in the first of the sweeps that take turns, or NULL. */
struct device_run *sweep_counterpart(const struct sweep *sweep, const struct device_run *run);

/* Probes each new device, and fits the plan to it unless the plan already has counts for its id. */
MUST_CHECK bool sweep_probe(struct sweep *sweep, struct error *error);

/* One more process for each device that is not finished, and has had none in this round. */
MUST_CHECK bool sweep_round(struct sweep *sweep, size_t round, struct error *error);
bool sweep_is_finished(const struct sweep *sweep);

/* Probes, and does all rounds. */
MUST_CHECK bool sweep_measure(struct sweep *sweep, struct error *error);

/* Puts what has been measured so far into sweep->report, with findings. */
MUST_CHECK bool sweep_conclude(struct sweep *sweep, struct error *error);
