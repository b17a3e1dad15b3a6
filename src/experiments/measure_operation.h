/* Times any piece of work by the host clock, in blocks, as launches are timed. */
#pragma once

#include "experiments/measure.h"

struct operation {
    /* The timed calls, up to the end of the wait. Objects that they make are released untimed. */
    MUST_CHECK bool (*run)(struct bench *bench, void *subject);
    void *subject;
    struct measurement *out; /* With room for all samples. */
};

/* The parts of a block, for those who have something to do in between. */
MUST_CHECK bool operation_warm_up(struct bench *bench, const struct operation *operation);
MUST_CHECK bool operation_time(struct bench *bench, const struct operation *operation,
                               size_t count);

/* `samples` of each. They take turns block by block, so that drift touches them alike. */
MUST_CHECK bool operations_time(struct bench *bench, const struct operation *operations,
                                size_t count, size_t samples);
