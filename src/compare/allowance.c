#include "compare/allowance.h"

#include <math.h>

#include "base/string.h"
#include "compare/shift.h"

struct susceptibility {
    double to_controls; /* A result may move this many times as far as a control. */
    double unseen;      /* And by this factor, though no control shows it. */
    double run_effect;
};

static const struct susceptibility of_cpu = {2, 1.5, 1};
static const struct susceptibility of_cpu_tail = {2, 3, 1};
static const struct susceptibility of_gpu = {1, 1, 0.25};
/* A pipeline's idle time, a callback or a launch after a pause can double from one sweep to the
 * next. */
static const struct susceptibility of_gpu_secondary = {1, 1, 3};
static const struct susceptibility of_gpu_phase = {0.5, 1, 0.25};
static const struct susceptibility of_gpu_tail = {1, 1.5, 1};
static const struct susceptibility of_gpu_alone = {0, 1, 0.25};

/* Two machines with one model of GPU and one driver have differed by a third. */
#define OTHER_HOST_FACTOR 1.35
/* A host that changed this much may put whole time slices into a tail, whatever its size. */
#define NO_TAILS_FACTOR 2

static struct number_lists control_runs(struct arena *scratch, const struct subject *subject,
                                        size_t control)
{
    struct number_lists runs = {0};
    FOR_EACH (const struct run, run, &subject->runs)
        if (run->controls[control].count > 0)
            LIST_PUSH(scratch, &runs, run->controls[control]);
    return runs;
}

struct host_drift host_drift_between(struct arena *scratch, const struct subject *base,
                                     const struct subject *new)
{
    const double of_delay = log(new->latest->delay_ns / base->latest->delay_ns);
    struct host_drift drift = {
        .of_delay = isfinite(of_delay) ? of_delay : 0,
        .is_other_host = !string_equal(base->latest->source->host, new->latest->source->host)};
    for (size_t control = 0; control < CONTROL_COUNT; control++) {
        const struct number_lists before = control_runs(scratch, base, control);
        const struct number_lists after = control_runs(scratch, new, control);
        const struct shift shift = shift_between(scratch, &before, &after, 0);
        drift.of_control[control] = shift.new - shift.base;
        const double certain = fabs(shift.new - shift.base) - shift_margin(&shift);
        if (certain > fabs(drift.certain))
            drift.certain = copysign(certain, shift.new - shift.base);
    }
    return drift;
}

static const struct susceptibility *susceptibility_of(const struct run *device,
                                                      const struct figure_kind *kind, bool is_tail)
{
    if (!string_equal(device->identity.type, "gpu"))
        return is_tail ? &of_cpu_tail : &of_cpu;
    if (is_tail)
        return &of_gpu_tail;
    /* Shown for NVIDIA only: gaps read inside the kernels ignore the host, and phases nearly so. */
    const bool is_nvidia = device->vendor_id == VENDOR_NVIDIA;
    if (is_nvidia && kind->clock == ON_KERNEL_CLOCK)
        return &of_gpu_alone;
    if (!kind->is_within_primary)
        return &of_gpu_secondary;
    return is_nvidia && kind->clock == ON_EVENT_CLOCK ? &of_gpu_phase : &of_gpu;
}

struct allowance allowance_for(const struct host_drift *drift, const struct run *device,
                               const struct figure_kind *kind, bool is_tail)
{
    const struct susceptibility *susceptibility = susceptibility_of(device, kind, is_tail);
    struct allowance allowance = {.masking = fmin(1, susceptibility->to_controls) * drift->certain,
                                  .run_effect = susceptibility->run_effect};
    /* A control that clearly moved either way shows another regime: beside a CPU hog, waking a
     * thread got ten times quicker while some gaps grew fourfold. */
    allowance.slower = is_tail && fabs(drift->certain) > log(NO_TAILS_FACTOR)
                           ? (double)INFINITY
                           : fabs(allowance.masking);
    allowance.faster = -allowance.slower;
    for (size_t control = 0; control < CONTROL_COUNT; control++) {
        allowance.slower =
            fmax(allowance.slower, susceptibility->to_controls * drift->of_control[control]);
        allowance.faster =
            fmin(allowance.faster, susceptibility->to_controls * drift->of_control[control]);
    }
    const double unseen =
        log(susceptibility->unseen) + (drift->is_other_host ? log(OTHER_HOST_FACTOR) : 0);
    const double of_delay = kind->rests_on_delay ? drift->of_delay : 0;
    allowance.slower += unseen + fmax(0, of_delay);
    allowance.faster += fmin(0, of_delay) - unseen;
    return allowance;
}
