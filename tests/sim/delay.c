#include "delay.h"

/* Eleven days: as good as endless, and sums of such durations still fit. */
static const long double longest_delay_ns = 1e15L;

static cl_ulong nearest(long double number)
{
    return (cl_ulong)(number + 0.5L);
}

static cl_ulong spin_limit(const struct kernel_call *call, const struct device_config *config)
{
    const cl_ulong cap = (cl_ulong)config->max_spins;
    return cap > 0 && cap < call->max_spins ? cap : call->max_spins;
}

static cl_ulong read_clock(cl_device_id device, int64_t now_ns)
{
    const bool pauses = device->config->clock_fault == TICKS_PAUSE;
    const int64_t running_ns = pauses ? device->time_in_kernels_ns : now_ns;
    return nearest((long double)running_ns * (long double)device->config->clock_rate);
}

static int64_t bounded_duration(long double duration_ns)
{
    return (int64_t)nearest(duration_ns < longest_delay_ns ? duration_ns : longest_delay_ns);
}

int64_t delay_run(const struct kernel_call *call, cl_device_id device, int64_t start_ns,
                  struct delay_readings *readings)
{
    const struct device_config *config = device->config;
    *readings = (struct delay_readings){.spins = spin_limit(call, config)};
    const int64_t all_spins_ns =
        bounded_duration((long double)readings->spins * (long double)config->spin);
    if (call->clock == KERNEL_CLOCK_LOOP || config->clock_fault == TICKS_STUCK)
        return all_spins_ns;

    readings->start_ticks = read_clock(device, start_ns);
    const int64_t all_ticks_ns =
        bounded_duration((long double)call->ticks / (long double)config->clock_rate);
    if (all_ticks_ns >= all_spins_ns) {
        readings->end_ticks = readings->start_ticks +
                              nearest((long double)all_spins_ns * (long double)config->clock_rate);
        return all_spins_ns;
    }
    readings->end_ticks = readings->start_ticks + call->ticks;
    readings->spins = (cl_ulong)(all_ticks_ns / config->spin);
    return all_ticks_ns;
}
