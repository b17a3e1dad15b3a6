/* The catalog holds the specs of all experiments. The planner, the sweep and the command line know
 * experiments only through it. */
#pragma once

#include "experiments/spec.h"

/* In the order of list.h. */
LIST_TYPE(catalog, const struct experiment_spec *const);
extern const struct catalog catalog;

const struct experiment_spec *catalog_find(const char *name);

/* A device has no results, not even unsupported ones, of an experiment that is not for its type. */
bool catalog_applies(const struct experiment_spec *spec, const struct identity *device);

/* How many of a device's processes run the experiment. For most there is no limit: infinity. */
double catalog_most_processes(const struct experiment_spec *spec, const struct properties *values);

/* A task is the name of an experiment or of its deferred part. They come in the order in which they
 * run. */
struct strings catalog_tasks(struct arena *arena, const struct strings *experiments);
const struct experiment_spec *catalog_find_task(const char *task);

/* Goes through each experiment's parameters, and then those that they share. It takes NULL for the
 * first, and gives NULL after the last. */
const struct parameter *catalog_next_parameter(const struct parameter *previous);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH_PARAMETER(item)                                            \
    for (const struct parameter *item = catalog_next_parameter(NULL); item; \
         item = catalog_next_parameter(item))
/* NOLINTEND(bugprone-macro-parentheses) */

const struct parameter *catalog_find_parameter(const char *key);

/* NULL for a parameter that several experiments share. */
const struct experiment_spec *catalog_owner(const struct parameter *parameter);

/* Lets every experiment fit its parameters to a device of this speed or, for NULL, to each other.
 * Those whose keys are `fixed` stay as they are. */
void catalog_fit(struct arena *arena, struct properties *values, const struct strings *fixed,
                 const struct speed_profile *speed);

/* Checks the rules that span several parameters of an experiment. */
MUST_CHECK bool catalog_check(const struct properties *values, struct error *error);

/* For findings_add: runs every experiment's rules, and looks for stalls in all results. */
void find_in_sweep(const struct finder *finder);

/* Makes a recording that names the experiment's results, and holds no samples. */
struct recording catalog_declare(struct arena *arena, const struct job *job,
                                 const struct experiment_spec *spec);
