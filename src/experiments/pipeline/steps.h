/* The value of pipeline.steps, as in "write:4KiB,kernel:150:3.7us,read:4KiB". */
#pragma once

#include "experiments/parameter.h"
#include "model/workload.h"

enum { MAX_PIPELINE_STEPS = 32 };

struct pipeline_step {
    enum step_kind kind; /* A launch, a write or a read. */
    size_t size;         /* Bytes of a transfer, or groups of a kernel. */
    double duration_ns;
    char name[16]; /* As in "2_kernel". */
};

struct pipeline_steps {
    struct pipeline_step items[MAX_PIPELINE_STEPS];
    size_t count;
};

extern const char *const step_kind_names[];

MUST_CHECK bool pipeline_steps_normalize(const char *text, struct text *normal,
                                         struct error *error);

/* It cannot fail, because the values of a plan have been checked. */
struct pipeline_steps pipeline_steps_of(const struct properties *values);

/* The steps and a wait, as one of the variants sends them. It has not been checked yet. */
struct workload pipeline_workload(struct arena *arena, const struct pipeline_steps *steps,
                                  const char *variant, size_t group_size);
