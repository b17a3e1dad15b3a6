/* Plays a process's steady part again, on a model of one thread and one device.
 *
 * The thread spends the time that it did in its own code and in its calls, but for waits, which
 * last until the model's device has done the command. The device takes a launch's latency to begin
 * a command, or a launch's period after the one before, and then the command's work. */
#pragma once

#include "trace/analysis/replay/loads.h"
#include "trace/analysis/replay/what_if.h"

struct replay {
    const struct timeline *timeline;
    struct launch_costs costs;
    struct device_load workload;
    double slowness; /* Of the latency and the period, over those in `costs`. */

    /* Room for each playing: by command, and by name. */
    double *done_ns;
    bool *is_named;
};

/* False without memory. The steady part must hold a command. */
bool replay_begin(struct arena *arena, const struct timeline *timeline, struct launch_costs costs,
                  struct replay *replay);

/* How long the steady part really took, until its last command had ended. */
double replay_observed_ns(const struct replay *replay);

/* How long it takes on the model: with the recorder and its events, and without them. */
double replay_traced_ns(const struct replay *replay);
double replay_untraced_ns(const struct replay *replay, struct what_if what_if);
