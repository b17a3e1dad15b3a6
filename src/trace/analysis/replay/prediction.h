/* What the steady part would take untraced, and what a change would save. Each figure is summed
 * over the processes, and is NaN where the model cannot be believed. */
#pragma once

#include "trace/analysis/replay/replay.h"

struct fitted_replay {
    struct replay replay;
    double observed_ns;
    double to_observed;   /* The factor that the fit has left between the model and the program. */
    double untraced_ns;   /* On the model. */
    const char *obstacle; /* Why it predicts nothing, or NULL. */
};

LIST_TYPE(replays, struct fitted_replay);

struct gain {
    double predicted_ns;
    double rough_ns; /* The same even where it cannot be believed; for ranking only. */
};

struct replays predict_prepare(struct arena *arena, const struct timelines *timelines,
                               struct launch_costs costs, bool stamps_are_usable);

/* Why nothing is predicted, or NULL. */
const char *predict_obstacle(const struct replays *replays);

double predict_untraced_ns(const struct replays *replays);
double predict_work_ns(const struct replays *replays);
struct gain predict_gain(const struct replays *replays, struct what_if what_if);
