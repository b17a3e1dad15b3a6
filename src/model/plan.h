/* All that is needed to repeat a run. */
#pragma once

#include "model/profile.h"
#include "model/workload.h"

/* How the plan was fitted to one device. */
struct device_plan {
    const char *id;
    size_t processes;
    struct strings skipped;   /* Experiments for which the time did not suffice. */
    struct properties counts; /* These override the plan's parameters. */
    bool shrunk;
    struct speed_profile speed;
};

LIST_TYPE(device_plans, struct device_plan);

struct plan {
    struct strings experiments; /* In the order in which they run. */
    struct strings selectors;
    size_t processes;
    size_t samples;
    double timeout_ns;
    double budget_ns; /* Measuring time for each device. */
    const char *pin;
    bool raw;
    struct properties parameters;
    struct strings fixed; /* Parameters that the user set: they are never scaled or shrunk. */
    struct device_plans devices;
    struct workload workload;
    struct workloads variants; /* Of the workload, which take turns with it. Not saved. */
};

extern const struct shape device_plan_shape;
extern const struct shape plan_shape;

/* The parameters as they hold for one device. */
struct properties plan_values(struct arena *arena, const struct plan *plan,
                              const struct device_plan *device);

const struct device_plan *plan_find_device(const struct plan *plan, const char *id);
