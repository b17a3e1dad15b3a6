/* The noise model: how a result moves from one run to another when the driver stays the same.
 * docs/comparison-method.md says what its constants were measured on. */
#pragma once

#include "analysis/statistics/shift.h"
#include "analysis/statistics/slope.h"
#include "compare/sides/side.h"
#include "model/comparison.h"

/* The error of one process's control. And that of a power that is fitted within runs, where a few
 * processes may give all the spread, when it is applied between them. */
#define CONTROL_NOISE 0.025
#define FIT_ERROR 0.2

struct noise {
    struct slope power; /* The result goes with this power of the controls. */
    struct run_noise between_runs;
    double spill; /* Error for each unit by which any control's logarithm has moved. */
    double jump;  /* Now and then it moves by up to this factor, and nothing shows why. */
};

struct noise noise_of(const struct run *device, const struct figure_kind *kind,
                      enum statistic statistic);

/* Of a CPU device's result, if its controls are its peers. */
struct noise noise_among_peers(void);

/* Where the controls were not timed between blocks, or not on the same host, they say less. */
struct noise noise_with_weak_controls(struct noise noise);
