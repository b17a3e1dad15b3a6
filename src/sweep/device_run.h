/* One device's part in a sweep: its workers, and what becomes of their failures. */
#pragma once

#include "model/report.h"
#include "sweep/launcher.h"

struct device_run {
    struct found_device found;
    bool may_rejoin; /* Its driver is loaded alone by choice, and may need the others after all. */
    struct profile profile;
    struct device_plan plan;
    struct properties settings;
    struct processes processes;
    struct recordings recordings;
    struct strings failures;
    const char *bad_exit;    /* The first. */
    struct properties hangs; /* How often each task has hung. */
    size_t hangs_in_a_row;

    /* For sweeps that take turns. */
    const struct device_run *follows; /* The same device in the first sweep, or NULL. */
    bool has_shared;                  /* It has had a worker on the device beside another's. */
    const char *cannot_share;         /* Why that failed, or NULL. */
};

struct device_run device_run_begin(const struct found_device *found);

struct job device_run_job(struct arena *arena, const struct plan *plan,
                          const struct device_run *run, enum job_kind kind, struct strings tasks);

/* Gives the reason, with the device's name. */
const char *device_run_note_failure(struct arena *arena, struct device_run *run,
                                    const struct worker_outcome *outcome);

/* Finds the device's clocks and speed. It fails with ERROR_CANCELLED when interrupted. */
MUST_CHECK bool device_run_probe(const struct launcher *launcher, const struct plan *plan,
                                 struct device_run *run, struct error *error);

/* For a run that `cannot_share`. */
const char *device_run_sharing_note(struct arena *arena, const struct device_run *run);

bool device_run_is_given_up(const struct device_run *run);
bool device_run_is_finished(const struct device_run *run);

MUST_CHECK bool device_run_report(struct arena *arena, const struct plan *plan,
                                  struct device_run *run, struct device_report *device,
                                  struct error *error);
