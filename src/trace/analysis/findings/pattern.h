/* Finds the kernels that show a pattern, by their results. */
#pragma once

#include "trace/analysis/findings/topics.h"

struct match {
    const struct result *driver_wait;
    const char *words;
    double lost_ns;
};

LIST_TYPE(matches, struct match);

struct pattern {
    struct matches matches; /* The worst first. */
    struct strings names;
    const char *kernels; /* The words of the first few. */
    struct strings evidence;
    double lost_ns;
};

/* Gets the kernel's driver_wait, and fills in the rest. */
typedef bool pattern_test(const struct trace_finder *trace, struct match *kernel);

struct pattern find_pattern(const struct trace_finder *trace, pattern_test *shows_pattern,
                            const char *evidence_series);

/* Another measure of the same kernel, or NULL; and its median, or NaN. */
const struct result *sibling(const struct finder *finder, const struct result *result,
                             const char *series);
double sibling_median(const struct finder *finder, const struct result *result, const char *series);

/* A culprit_test for the launches of the kernels whose `names` are the context. */
bool launches_one_of(const struct step *step, const void *names);
