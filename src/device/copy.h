/* The copy kernel with its buffers, and the proof that it ran. */
#pragma once

#include "device/kernel.h"

struct copy {
    struct kernel kernel;
    cl_mem source;
    cl_mem destination;
    cl_uint *expected;
    cl_uint *received;
};

/* With a nonce other than 0, no kernel cache has seen the source. */
MUST_CHECK bool copy_build(struct bench *bench, uint64_t nonce, struct copy *copy);

/* Fills them through the queue: a driver may otherwise put that off until the first launch. */
MUST_CHECK bool copy_attach_buffers(struct bench *bench, cl_command_queue queue, struct copy *copy,
                                    size_t items, size_t group_size);

/* Gives the source new values, so that an old copy no longer passes for a new one. */
MUST_CHECK bool copy_change_source(struct bench *bench, cl_command_queue queue, struct copy *copy);
MUST_CHECK bool copy_verify(struct bench *bench, cl_command_queue queue, const struct copy *copy);
