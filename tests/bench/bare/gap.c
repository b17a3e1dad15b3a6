/* gap: chains of delay kernels in one queue or two. Priority queues are left out. */
#include <stdlib.h>

#include "bare.h"

struct chain {
    const char *name;
    size_t queue_count;
    bool linked;
    cl_command_queue_properties properties;
    cl_command_queue queues[2];
    cl_event events[MOST_EVENTS];
};

static bool is_profiled(const struct chain *chain)
{
    return chain->properties & CL_QUEUE_PROFILING_ENABLE;
}

static bool has_events(const struct chain *chain)
{
    return chain->linked || is_profiled(chain);
}

/* Returns the host's time per launch. */
static double run_chain(struct chain *chain, const struct launch *launch, size_t launches)
{
    const int64_t begin_ns = now_ns();
    for (cl_uint i = 0; i < launches; i++) {
        cl_command_queue queue = chain->queues[chain->queue_count == 2 ? i % 2 : 0];
        const bool waits = chain->linked && i > 0;
        CHECK(clSetKernelArg, launch->kernel, 1, sizeof i, &i);
        CHECK(clEnqueueNDRangeKernel, queue, launch->kernel, 1, NULL, &launch->items,
              &launch->group_size, waits, waits ? &chain->events[i - 1] : NULL,
              has_events(chain) ? &chain->events[i] : NULL);
        CHECK(clFlush, queue);
    }
    for (size_t i = 0; i < chain->queue_count; i++)
        CHECK(clFinish, chain->queues[i]);
    return (double)(now_ns() - begin_ns) / (double)launches;
}

static void read_kernel_gaps(const struct chain *chain, const struct delay *delay, size_t launches,
                             size_t timed, double *gaps)
{
    cl_long *readings = allocate(launches, 4 * sizeof *readings);
    CHECK(clEnqueueReadBuffer, chain->queues[0], delay->readings, CL_TRUE, 0,
          launches * 4 * sizeof *readings, readings, 0, NULL, NULL);
    for (size_t i = launches - timed; i < launches; i++)
        *gaps++ = (double)(readings[4 * i] - readings[4 * (i - 1) + 1]) / delay_ticks_per_ns();
    free(readings);
}

static void read_event_gaps(const struct chain *chain, size_t launches, size_t timed, double *gaps)
{
    for (size_t i = launches - timed; i < launches; i++)
        *gaps++ = (double)(stamps_of(chain->events[i]).start - stamps_of(chain->events[i - 1]).end);
}

static void time_chains(struct chain *chain, const struct delay *delay)
{
    const size_t untimed = 4;
    const size_t chains = option("gap.chains", 1);
    const size_t launches = option("gap.launches", 200);
    const size_t timed = option("gap.timed", 50);
    if (timed >= launches || launches > MOST_EVENTS)
        die("gap.launches must be above gap.timed, and at most %d", MOST_EVENTS);
    double *by_kernel = new_samples(chains * timed);
    double *by_event = new_samples(chains * timed);
    double *periods = new_samples(chains);
    run_chain(chain, &delay->launch, untimed);
    release_events(chain->events, has_events(chain) ? untimed : 0);
    for (size_t i = 0; i < chains; i++) {
        periods[i] = run_chain(chain, &delay->launch, launches);
        read_kernel_gaps(chain, delay, launches, timed, by_kernel + i * timed);
        if (is_profiled(chain))
            read_event_gaps(chain, launches, timed, by_event + i * timed);
        release_events(chain->events, has_events(chain) ? launches : 0);
    }
    print_median(by_kernel, chains * timed, "gap.%s.kernel%s", chain->name,
                 is_profiled(chain) ? "_profiled" : "");
    print_median(by_event, is_profiled(chain) ? chains * timed : 0, "gap.%s.event", chain->name);
    print_median(periods, is_profiled(chain) ? 0 : chains, "gap.%s.host_period", chain->name);
}

static void time_arrangement(const struct chain *arrangement, const struct delay *delay)
{
    for (size_t turn = 0; turn < 2; turn++) {
        struct chain chain = *arrangement;
        chain.properties |= in_turn(turn, 2) ? CL_QUEUE_PROFILING_ENABLE : 0;
        for (size_t i = 0; i < chain.queue_count; i++)
            chain.queues[i] = new_queue(chain.properties);
        time_chains(&chain, delay);
        for (size_t i = chain.queue_count; i > 0; i--)
            CHECK(clReleaseCommandQueue, chain.queues[i - 1]);
    }
}

void run_gap(void)
{
    static const struct chain arrangements[] = {
        {"one_queue", 1, false},
        {"one_queue_events", 1, true},
        {"two_queues", 2, true},
        {"out_of_order", 1, true, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}};
    cl_command_queue_properties offered = 0;
    CHECK(clGetDeviceInfo, the_device(), CL_DEVICE_QUEUE_PROPERTIES, sizeof offered, &offered,
          NULL);
    cl_command_queue queue = new_queue(0);
    const struct delay delay =
        new_delay(queue, 1, option("gap.group_size", 256), option("gap.delay", 100000));
    CHECK(clReleaseCommandQueue, queue);
    for (size_t turn = 0; turn < LENGTH(arrangements); turn++) {
        const struct chain *arrangement = &arrangements[in_turn(turn, LENGTH(arrangements))];
        if ((arrangement->properties & ~offered) == 0)
            time_arrangement(arrangement, &delay);
    }
    release_delay(&delay);
}
