#include "compare/verdicts/allowance.h"

#include <math.h>

#include "base/string.h"
#include "compare/statistics/shift.h"

/* How a kind of result follows its host. */
struct sensitivity {
    double elasticity;    /* It may move by this power of a control's ratio, */
    double unseen_factor; /* and by this factor, though no control shows it. */
    double run_effect;
};

/* Two machines with one model of GPU and one driver have differed by a third. */
#define OTHER_HOST_FACTOR 1.35
/* A host that changed this much may put whole time slices into a tail, whatever its size. */
#define NO_TAILS_FACTOR 2

static struct number_lists control_by_run(struct arena *scratch, const struct subject *subject,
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
        .is_other_host = !string_equal(base->latest->source->host, new->latest->source->host),
    };

    for (size_t control = 0; control < CONTROL_COUNT; control++) {
        const struct number_lists before = control_by_run(scratch, base, control);
        const struct number_lists after = control_by_run(scratch, new, control);
        const struct shift shift = shift_unpaired(scratch, &before, &after, 0);
        drift.of_control[control] = shift.new - shift.base;

        const double certain = fabs(drift.of_control[control]) - shift_margin_of_error(&shift);
        if (certain > fabs(drift.certain))
            drift.certain = copysign(certain, drift.of_control[control]);
    }
    return drift;
}

static struct sensitivity sensitivity_of(const struct run *device, const struct figure_kind *kind,
                                         bool is_tail)
{
    if (!string_equal(device->identity.type, "gpu"))
        return (struct sensitivity){
            .elasticity = 2, .unseen_factor = is_tail ? 3 : 1.5, .run_effect = 1};
    if (is_tail)
        return (struct sensitivity){.elasticity = 1, .unseen_factor = 1.5, .run_effect = 1};

    /* Shown for NVIDIA only: gaps read inside the kernels ignore the host, and phases nearly so. */
    const bool is_nvidia = device->vendor_id == VENDOR_NVIDIA;
    if (is_nvidia && kind->clock == ON_KERNEL_CLOCK)
        return (struct sensitivity){.elasticity = 0, .unseen_factor = 1, .run_effect = 0.25};
    if (is_nvidia && kind->clock == ON_EVENT_CLOCK && kind->is_within_primary)
        return (struct sensitivity){.elasticity = 0.5, .unseen_factor = 1, .run_effect = 0.25};

    if (kind->is_within_primary)
        return (struct sensitivity){.elasticity = 1, .unseen_factor = 1, .run_effect = 0.25};

    /* A pipeline's idle time, a callback or a launch after a pause can double from one sweep to the
     * next. */
    return (struct sensitivity){.elasticity = 1, .unseen_factor = 1, .run_effect = 3};
}

struct allowance allowance_for_delay(const struct host_drift *drift, const struct figure_kind *kind)
{
    const double of_delay = kind->rests_on_delay ? drift->of_delay : 0;
    return (struct allowance){.slower = fmax(0, of_delay), .faster = fmin(0, of_delay)};
}

struct allowance allowance_for_host(const struct host_drift *drift, const struct run *device,
                                    const struct figure_kind *kind, bool is_tail)
{
    const struct sensitivity sensitivity = sensitivity_of(device, kind, is_tail);
    const double masking = fmin(1, sensitivity.elasticity) * drift->certain;

    /* A control that clearly moved either way shows another regime: beside a CPU hog, waking a
     * thread got ten times quicker while some gaps grew fourfold. */
    double slower = fabs(masking);
    if (is_tail && fabs(drift->certain) > log(NO_TAILS_FACTOR))
        slower = INFINITY;
    double faster = -slower;

    for (size_t control = 0; control < CONTROL_COUNT; control++) {
        slower = fmax(slower, sensitivity.elasticity * drift->of_control[control]);
        faster = fmin(faster, sensitivity.elasticity * drift->of_control[control]);
    }

    double unseen = log(sensitivity.unseen_factor);
    if (drift->is_other_host)
        unseen += log(OTHER_HOST_FACTOR);

    const struct allowance for_delay = allowance_for_delay(drift, kind);
    return (struct allowance){
        .slower = slower + (for_delay.slower + unseen),
        .faster = faster + (for_delay.faster - unseen),
        .masking = masking,
        .run_effect = sensitivity.run_effect,
    };
}
