/* Predicts what the steady part would take untraced, and what a change would save, by playing it
 * again on a model of one thread and one device.
 *
 * The thread spends the time that it did in its own code and in its calls, except in waits, which
 * last until the model's device has done the command. The device begins a command one launch
 * latency after its enqueue call, or one launch period after the command before, and then does its
 * work. */
#pragma once

#include "trace/analysis/mend.h"

/* What a command asks of the device, apart from its launch. */
struct load {
    float work_ns;     /* Its run, less that of an empty kernel. */
    float first_ns;    /* What the driver does once, before a kernel's first launch. */
    float held_ns;     /* How long it lay waiting for a flush. */
    float crossing_ns; /* The extra gap for following a command of another queue. */
};

struct device_load {
    struct load *loads; /* From the steady part's first command on. NULL without memory. */
    double work_ns;
    size_t unknown; /* Commands whose duration can be neither read nor estimated. */
};

/* A command without stamps is taken to work as those of its name do, in proportion to its size. */
struct device_load device_load_of(struct arena *arena, const struct timeline *timeline,
                                  const struct launch_costs *costs);

struct replay {
    const struct timeline *timeline;
    struct launch_costs costs;
    struct device_load workload;
    double slowness; /* The factor on the latency and the period in `costs`. */

    /* Working memory for one playing, with an item for each command and for each name. */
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

struct fitted_replay {
    struct replay replay;
    double observed_ns;
    double to_observed;  /* The factor that the fit has left between the model and the program. */
    double untraced_ns;  /* On the model. */
    const char *why_not; /* Why it predicts nothing, or NULL. */
};

LIST_TYPE(replays, struct fitted_replay);

struct gain {
    double predicted_ns;
    double rough_ns; /* The same even where it cannot be believed; for ranking only. */
};

struct replays predict_prepare(struct arena *arena, const struct timelines *timelines,
                               struct launch_costs costs, bool stamps_are_usable);

/* Why nothing is predicted, or NULL. */
const char *predict_why_not(const struct replays *replays);

/* Each figure is summed over the processes, and is NaN where the model cannot be believed. */
double predict_untraced_ns(const struct replays *replays);
double predict_work_ns(const struct replays *replays);
struct gain predict_gain(const struct replays *replays, struct what_if what_if);
