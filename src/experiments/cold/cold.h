#pragma once

#include "experiments/spec.h"

/* At most half, so that there are as many with a cache to hold them against. */
static inline size_t uncached_processes(const struct job *job)
{
    const size_t wanted = parameter_count(&job->values, "cold.uncached");
    return wanted < job->processes / 2 ? wanted : job->processes / 2;
}
