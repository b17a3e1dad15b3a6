/* What each experiment costs, given its parameters and the device's speed. */
#pragma once

#include "experiments/catalog.h"

/* Among a device's counts, but no parameter: grid sizes above it are skipped. */
#define GRID_LIMIT_KEY "grid.most_groups"

/* The duration under `delay_key` if the kernel under `kernel_key` is the delay kernel, else 0. */
double delay_if_chosen(const struct properties *values, const char *kernel_key,
                       const char *delay_key);

/* Long pauses get fewer samples, or they would take most of a sweep. */
size_t idle_samples_after(const struct properties *values, double pause_ns);

struct cost estimate_cold(const struct properties *values, const struct speed_profile *speed);
struct cost estimate_launch(const struct properties *values, const struct speed_profile *speed);
struct cost estimate_sync(const struct properties *values, const struct speed_profile *speed);
struct cost estimate_observer(const struct properties *values, const struct speed_profile *speed);
struct cost estimate_grid(const struct properties *values, const struct speed_profile *speed);
struct cost estimate_gap(const struct properties *values, const struct speed_profile *speed);
struct cost estimate_pipeline(const struct properties *values, const struct speed_profile *speed);
struct cost estimate_idle(const struct properties *values, const struct speed_profile *speed);
