/* Looks up experiments and their parameters. */
#pragma once

#include "experiments/spec.h"

/* In the order of list.h. */
LIST_TYPE(catalog, const struct experiment_spec *const);
extern const struct catalog catalog;

const struct experiment_spec *catalog_find(const char *name);

/* A device has no results, not even unsupported ones, of an experiment that is not for its type. */
bool catalog_applies(const struct experiment_spec *spec, const struct identity *device);

/* How many of a device's processes run it. Infinite for most. */
double catalog_most_processes(const struct experiment_spec *spec, const struct properties *values);

/* A task is the name of an experiment or of its deferred part. They come in the order in which they
 * run. */
struct strings catalog_tasks(struct arena *arena, const struct strings *experiments);
const struct experiment_spec *catalog_find_task(const char *task);

/* Each experiment's in turn, then those that they share. NULL stands before and after them. */
const struct parameter *catalog_next_parameter(const struct parameter *previous);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH_PARAMETER(item)                                            \
    for (const struct parameter *item = catalog_next_parameter(NULL); item; \
         item = catalog_next_parameter(item))
/* NOLINTEND(bugprone-macro-parentheses) */

const struct parameter *catalog_find_parameter(const char *key);

/* NULL for a parameter that several experiments share. */
const struct experiment_spec *catalog_owner(const struct parameter *parameter);

/* Applies every experiment's rules. */
MUST_CHECK bool catalog_check(const struct properties *values, struct error *error);

/* Makes a recording that names the experiment's results, and holds no samples. */
struct recording catalog_declare(struct arena *arena, const struct job *job,
                                 const struct experiment_spec *spec);
