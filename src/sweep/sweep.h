/* A sweep runs a plan's experiments on some devices, and ends in a report.
 *
 * Two facts shape it. A driver may crash or hang in any call, so cllatency loads none itself: each
 * job goes to a worker process (launcher.h), whose death costs only the task that it was in. And
 * launch latency differs more between two processes than within one, so each device is measured in
 * several fresh processes. These go round the devices (A, B, A, B, ...), so that a busy spell of
 * the host does not fall on one device alone.
 *
 *   sweep_open      A worker lists the devices.
 *   sweep_select    Each chosen device gets a run (device_run.h).
 *   sweep_probe     A worker probes each device, and the plan is fitted to its speed.
 *   sweep_round     Each device gets one more process. Repeat until sweep_is_finished.
 *   sweep_conclude  Analysis turns the recordings into results and findings.
 *
 * The steps are separate so that several sweeps can take turns (turns.h). */
#pragma once

#include "sweep/device_run.h"
#include "sweep/drivers.h"
#include "sweep/launcher.h"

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

/* Lists the devices. The caller has set the sweep's arena and observer. `environment` holds changes
 * to the workers' environment, as for child_start. Call sweep_close whether or not it succeeds. */
MUST_CHECK bool sweep_open(struct sweep *sweep, const struct plan *plan, struct strings environment,
                           struct error *error);
void sweep_close(struct sweep *sweep);

/* Takes up the devices that the plan selects, or just these. */
MUST_CHECK bool sweep_select(struct sweep *sweep, struct error *error);
MUST_CHECK bool sweep_take(struct sweep *sweep, const struct found_devices *devices,
                           struct error *error);

/* `run` belongs to the first of several sweeps that take turns. This gives the run of the same
 * device in `sweep`, or NULL. */
struct device_run *sweep_counterpart(const struct sweep *sweep, const struct device_run *run);

/* Probes each new device, and fits the plan to it unless the plan already has counts for its id. */
MUST_CHECK bool sweep_probe(struct sweep *sweep, struct error *error);

/* Measures one more process of each device that is not finished, and has had none in this round. */
MUST_CHECK bool sweep_round(struct sweep *sweep, size_t round, struct error *error);
bool sweep_is_finished(const struct sweep *sweep);

/* Probes, and does all rounds. */
MUST_CHECK bool sweep_measure(struct sweep *sweep, struct error *error);

/* Puts what has been measured so far into sweep->report, with findings. */
MUST_CHECK bool sweep_conclude(struct sweep *sweep, struct error *error);

/* Lists platforms and devices. Where one driver kills the listing, each is loaded alone, and the
 * culprit becomes a failed platform. The caller removes the folders when it has done measuring. */
MUST_CHECK bool discover_devices(const struct launcher *launcher, struct driver_folders *folders,
                                 struct inventory *inventory, struct error *error);

/* Fails with ERROR_NO_DEVICE, and says what to install. */
MUST_CHECK bool discovery_require_device(struct arena *arena, const struct inventory *inventory,
                                         struct error *error);

/* The devices that match any selector, or all for none. One that matches nothing is an error. */
MUST_CHECK bool discovery_select(struct arena *arena, const struct inventory *inventory,
                                 const struct strings *selectors, struct found_devices *selected,
                                 struct error *error);
