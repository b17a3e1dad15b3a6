/* The experiments and their parameters, as far as they can be known without OpenCL. */
#pragma once

#include "experiments/parameter.h"
#include "model/profile.h"

/* What one process spends on an experiment, and adds to the report. */
struct cost {
    double time_ns;
    double values;
};

struct catalog_entry {
    const char *name;
    const char *question;
    size_t method_version; /* Raise it when the figures stop being comparable. */
    bool needs_fresh_process;
    struct cost (*estimate)(const struct properties *values, const struct speed_profile *speed);
    /* The name of a part that would disturb later experiments, and so runs after them all. */
    const char *epilogue;
};

/* In the order in which a worker runs them. */
extern const struct catalog_entry catalog[];
extern const size_t catalog_size;
extern const struct parameter catalog_parameters[];
extern const size_t catalog_parameter_count;

const struct catalog_entry *catalog_find(const char *name);

/* A task is an experiment's name or an epilogue's. The order is that in which they run. */
struct strings catalog_tasks(struct arena *arena, const struct strings *experiments);
const struct catalog_entry *catalog_find_task(const char *task);

const struct parameter *catalog_find_parameter(const char *key);

/* The part of the key after the experiment's name, or NULL if it is another's. */
const char *parameter_name_in(const struct parameter *parameter, const char *experiment);

/* Rules that span several parameters. */
MUST_CHECK bool catalog_check(const struct properties *values, struct error *error);
