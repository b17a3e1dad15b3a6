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
    struct properties hangs; /* How often each task has hung. */
    size_t hangs_in_a_row;
};

struct device_run device_run_begin(const struct found_device *found);

/* Finds the device's clocks and speed. These two fail with ERROR_CANCELLED when interrupted. */
MUST_CHECK bool device_run_probe(const struct launcher *launcher, const struct plan *plan,
                                 struct device_run *run, struct error *error);

/* Adds one process. After a crash, a new worker goes on with the next experiment. */
MUST_CHECK bool device_run_measure(const struct launcher *launcher, const struct plan *plan,
                                   struct device_run *run, struct error *error);

bool device_run_is_finished(const struct device_run *run);

MUST_CHECK bool device_run_report(struct arena *arena, const struct plan *plan,
                                  struct device_run *run, struct device_report *device,
                                  struct error *error);
