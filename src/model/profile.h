/* What probing found out about a device. A number that is not known is NaN. */
#pragma once

#include "model/shape.h"

/* The clocks that the delay kernel can read, in the order in which they are tried. */
#define KERNEL_CLOCK_NAMES                                                                      \
    "globaltimer,amd_realtime,amd_sendmsg,khr_kernel_clock,steady_counter,cycle_counter,intel_" \
    "cycle_counter"
#define DELAY_LOOP_NAME "loop"

/* Memory that a kernel writes while the host watches, in the order in which it is tried. */
#define MAPPED_BUFFER_NAME "mapped_buffer"
#define HOST_MEMORY_NAMES                                                                    \
    "fine_grain_svm,amd_host_buffer,intel_uncached_store,intel_uncached_usm,intel_host_usm," \
    "nvidia_host_buffer," MAPPED_BUFFER_NAME

struct delay_profile {
    const char *clock; /* A kernel clock, "loop", or NULL where no delay kernel works. */
    bool steady;       /* The clock keeps its rate between kernels, so it can time gaps. */
    double ticks_per_ns;
    double step_ns;
    double spin_ns;    /* One iteration of the kernel's loop. */
    double longest_ns; /* Where the driver cuts loops short. */
    double requested_ns;
    double actual_ns;
    struct properties rejected; /* Why each other clock was not used. */
};

/* Rough costs, for fitting the plan to the time allowed. */
struct speed_profile {
    double launch_ns;
    double profiled_launch_ns;
    double copy_ns; /* The launch experiment's copy kernel, and reading it back. */
    double group_ns;
    double transfer_byte_ns;
    double iteration_ns; /* Of the plan's workload. */
};

struct host_memory_profile {
    const char *kind;           /* NULL where none works. */
    struct properties rejected; /* Why each other kind was not used. */
};

/* How a result learns that its kernel has run. */
enum wait_way {
    WAIT_FINISH,
    WAIT_FLUSHED_FINISH, /* clFinish with nothing left to flush. */
    WAIT_EVENT,
    WAIT_OTHER, /* By a status, a callback, a stamp or the kernel's own word. */
    WAIT_NONE,  /* It does not need to. */
};

#define WAIT_BIT(way) (1U << (way))

struct wait_profile {
    size_t early; /* WAIT_BITs of the ways that return before the work has ended. */
    const char *reason;
};

struct profile {
    struct delay_profile delay;
    struct host_memory_profile host_memory;
    struct wait_profile waits;
    struct speed_profile speed;
    struct properties exhausted; /* By probe: why so many objects could not be kept alive. */
    double empty_run_ns;
    double stamp_scale; /* Event time over host time. */
};

extern const struct shape delay_profile_shape;
extern const struct shape host_memory_shape;
extern const struct shape speed_profile_shape;
extern const struct shape profile_shape;

bool stamp_scale_is_sound(double scale);
