/* Results that are parts of one another. `run` describes them. */
#pragma once

#include "compare/sides/side.h"
#include "model/comparison.h"

/* The result that a part adds up to in the end, through any parts between. NULL for no part. */
const struct figure *phases_find_whole(const struct run *run, const struct figure_kind *kind);

/* The result of `figure`, if that is a part of the result `whole_id`; else NULL. */
const struct compared_result *phases_find_part(const struct compared_results *results,
                                               const struct figure *figure, const char *whole_id,
                                               enum statistic statistic);

/* Drivers differ in where they put SUBMIT, so time that only crosses it is no change. */
void phases_excuse_moved_time(struct arena *arena, const struct run *run,
                              struct compared_results *results);

/* Of the results that changed, the id of the one that moved most in time: a phase of a launch if
 * there is one. NULL if none changed. */
const char *phases_moved_most(const struct run *run, const struct compared_results *results);
