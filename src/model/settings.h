/* The settings that affect latency. A fixed list: reports get posted in public. */
#pragma once

#include "model/identity.h"

/* Windows' hardware-accelerated GPU scheduling: "on", "off" or "unknown". */
#define GPU_SCHEDULING_KEY "gpu_scheduling"

/* Whether it is one of the environment variables that are recorded. */
bool settings_has_variable(const char *name);

/* Those of a device's settings that are environment variables, as new texts NAME=VALUE. */
struct strings settings_as_variables(struct arena *arena, const struct properties *settings);

/* As this process sees them, without asking a driver. */
struct properties settings_collect(struct arena *arena, const struct identity *device);

/* Only letters, digits and underscores, so that no shell or `env` takes it for more. */
bool is_variable_name(const char *name);

/* Whether NAME=VALUE only makes devices visible, and so leaves each of them as it is. */
bool settings_only_choose_devices(const char *assignment);
