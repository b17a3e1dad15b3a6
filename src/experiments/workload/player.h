/* The player makes a workload's calls on the real driver.
 *
 * All that can be done beforehand is: programs are built, each launch gets a kernel object with its
 * arguments set, and all memory is touched. Playing is then a loop over the steps that makes their
 * OpenCL calls and nothing else.
 *
 * Each thread of the workload is a lane, with its own buffers, kernel objects and events. Lanes
 * share only the queues, so they need no lock. Every queue exists twice, the second time with
 * profiling, for the passes that take stamps. */
#pragma once

#include "experiments/measure.h"
#include "workload/workload.h"

/* An argument whose buffer a `new` step replaces. */
struct binding {
    cl_uint argument;
    size_t buffer;
    size_t generation; /* Of the buffer, when the argument was last set. */
};

LIST_TYPE(bindings, struct binding);

struct launch {
    cl_kernel kernel;
    cl_uint dimensions;
    size_t global[3];
    size_t local[3]; /* Zeros leave the choice to the driver. */
    struct bindings bindings;
};

struct lane_buffer {
    cl_mem handle;
    size_t generation;
    void *mapping;
};

/* One run of the steps. */
struct pass {
    size_t iterations;
    bool is_profiled;

    /* Each lane gives a row to so many of its commands, from the `first` of the pass on. */
    size_t first;
    size_t rows;
};

struct lane {
    struct player *player;
    struct bench bench; /* A copy, with its own arena, error and rows. */
    struct arena arena;
    struct error error;
    struct step_sequence steps;
    struct lane_buffer buffers[WORKLOAD_MOST_NAMES];
    cl_event events[WORKLOAD_MOST_NAMES];
    bool uses_queue[WORKLOAD_MOST_QUEUES];
    bool has_flushed[WORKLOAD_MOST_QUEUES]; /* Since its latest command there. */

    /* Of the pass under way. */
    const cl_command_queue *queues;
    size_t commands;
    struct thread *thread;
    bool succeeded;
    int64_t done_ns;
};

struct player {
    struct bench *bench;
    const struct workload *workload;
    cl_command_queue queues[2][WORKLOAD_MOST_QUEUES]; /* As written, and with profiling. */
    void *host_memory[2];                             /* By enum step_memory. */
    struct launch *launches;                          /* By the number of the step. */
    struct lane *lanes;

    /* For the delay kernels. A driver may order two queues that share a buffer, so none do. */
    const char *delay_source;
    cl_mem spares[WORKLOAD_MOST_QUEUES][1 + WORKLOAD_MOST_ARGUMENTS];

    double unnamed_bytes; /* Of the buffers that were made for arguments. */

    struct pass pass;
    _Atomic size_t lanes_ready;
    _Atomic bool may_start;
};

/* The bench owns the player and its objects. A mistake in the workload that only the driver can
 * find, such as a missing argument, is an ERROR_USAGE. */
MUST_CHECK bool player_create(struct bench *bench, const struct workload *workload,
                              struct player **player);

/* Plays until the device is idle again. The rows wait in the lanes until they are collected. */
MUST_CHECK bool player_play(struct player *player, struct pass pass, double *elapsed_ns);

/* Adds the rows to the table, with stamps if the pass was profiled. NULL drops them. */
MUST_CHECK bool player_collect(struct player *player, struct command_table *table);

/* The rest is what the player's files offer each other. */

MUST_CHECK bool launch_prepare(struct lane *lane, const struct workload_step *step,
                               struct launch *launch);

/* Both make the lane's buffer if this is its first use. The second sets it as an argument. */
MUST_CHECK bool lane_need_buffer(struct lane *lane, size_t position);
MUST_CHECK bool launch_bind(struct lane *lane, struct launch *launch, cl_uint argument,
                            size_t buffer);

/* Sets all arguments of a kernel from a file. */
MUST_CHECK bool launch_set_arguments(struct lane *lane, const struct workload_step *step,
                                     struct launch *launch);

/* A buffer of zeros that no step names. */
MUST_CHECK bool player_add_buffer(struct player *player, size_t bytes, cl_mem *buffer);

MUST_CHECK bool lane_create_buffer(struct lane *lane, size_t position, enum step_host_ptr host_ptr,
                                   cl_mem *buffer);
