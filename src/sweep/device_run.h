/* One device's part in a sweep: what probing found, the plan fitted to it, and what each of its
 * processes recorded or failed at.
 *
 * A process is one replicate of the whole plan. The report calls it a process although it may take
 * several workers: after a crash a new worker takes up the next task, and some experiments need a
 * worker of their own. */
#pragma once

#include "model/report.h"
#include "sweep/launcher.h"

struct device_run {
    struct found_device found;
    /* Its driver is loaded alone only to save time. If that fails, all drivers are loaded again. */
    bool may_rejoin;
    const char *worker; /* The program that probed it; NULL in the library. */
    struct profile profile;
    struct device_plan plan;
    struct properties settings;
    struct processes processes;
    struct recordings recordings;
    struct strings failures;
    const char *bad_exit;    /* Of the first worker that failed after its work was done. */
    struct properties hangs; /* How often each task has hung. */
    size_t hangs_in_a_row;
    const char *cannot_play; /* Why the workload failed when it was probed, or NULL. */
    bool has_nothing_else;   /* To measure, besides that workload. */

    /* For sweeps that take turns. */
    const struct device_run *follows; /* The same device in the first sweep, or NULL. */
    bool has_shared;                  /* It has had a worker on the device beside another's. */
    const char *cannot_share;         /* Why that failed, or NULL. */
};

struct device_run device_run_begin(const struct found_device *found);

struct job device_run_job(struct arena *arena, const struct plan *plan,
                          const struct device_run *run, enum job_kind kind, struct strings tasks);

/* Adds the outcome's reason to the run's failures, with the device's name, and returns that. */
const char *device_run_note_failure(struct arena *arena, struct device_run *run,
                                    const struct worker_outcome *outcome);

/* Adds what the probes find to the run's profile, or to its failures. It fails with ERROR_CANCELLED
 * when interrupted. */
MUST_CHECK bool device_run_probe(const struct launcher *launcher, const struct plan *plan,
                                 struct strings probes, struct device_run *run,
                                 struct error *error);

/* The note for the report of a run that `cannot_share`. */
const char *device_run_sharing_note(struct arena *arena, const struct device_run *run);

/* A device is given up after several hangs in a row. It then counts as finished. */
bool device_run_is_given_up(const struct device_run *run);
bool device_run_is_finished(const struct device_run *run);

/* Analyses what the run has recorded so far. */
MUST_CHECK bool device_run_report(struct arena *arena, const struct plan *plan,
                                  struct device_run *run, struct device_report *device,
                                  struct error *error);

/* One process while it is being measured. */
struct process_run {
    const struct launcher *launcher;
    const struct plan *plan;
    struct device_run *run;
    const struct strings *experiments; /* The plan's, or some of them. */

    /* Private. */
    struct process process;
    int64_t begin_ns;
    double others_cpu_ns;
};

/* These add a process to the run, and fail with ERROR_CANCELLED when interrupted. */
MUST_CHECK bool process_measure(struct process_run *process, struct error *error);

/* The same for up to MOST_LIVE_WORKERS runs of one device. Their workers take turns block by block
 * where they can. */
MUST_CHECK bool process_measure_in_turns(struct process_run sides[], size_t count,
                                         struct error *error);
