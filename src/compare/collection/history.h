/* The same measurement at different times: its lasting steps, and what changed when. */
#pragma once

#include "compare/collection/factors.h"

/* A fact of the set-up that differs between two runs. */
struct setup_change {
    const char *what; /* As in "Driver". */
    const char *before;
    const char *after;
    bool is_of_driver;
};

/* From one level to the next. Each figure is the median of its level's runs. */
struct lasting_step {
    size_t run; /* The first on the new level. */
    double before;
    double after;
    double host_ratio; /* Of the host's time for fixed work; NaN if unknown. */
};

LIST_TYPE(setup_changes, struct setup_change);
LIST_TYPE(lasting_steps, struct lasting_step);
LIST_TYPE(track_points, const struct result *);

/* One result from run to run. */
struct track {
    const struct result *latest;
    struct track_points points; /* One for each run; NULL where it has nothing comparable. */
    struct lasting_steps steps;
};

/* A run before which the set-up changed, or at which a track steps. */
struct milestone {
    size_t run;
    struct setup_changes changes;
    bool has_step;
};

LIST_TYPE(tracks, struct track);
LIST_TYPE(milestones, struct milestone);

struct history {
    struct runs runs;
    struct tracks tracks; /* Of the results that have ever been primary. */
    struct milestones milestones;
    size_t changes_left_out; /* Of those without a step, only the latest are milestones. */
};

struct history history_of(struct arena *arena, const struct runs *runs);

struct setup_changes setup_changes_between(struct arena *arena, const struct run *before,
                                           const struct run *after);

/* NULL unless it steps at that run. */
const struct lasting_step *track_step_at(const struct track *track, size_t run);
