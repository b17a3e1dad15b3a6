/* Measures what a launch costs on the devices that a program has used, once it has ended. */
#include "trace/launch/launch.h"

#include <math.h>

#include "base/string.h"
#include "plan/planner.h"
#include "sweep/sweep.h"

static MUST_CHECK bool make_plan(struct arena *arena, struct plan *plan, struct error *error)
{
    /* The other counts are left to the planner, which shrinks them to fit on a slow device. */
    static const char *const settings[][2] = {
        {"experiments", "launch,sync,observer"},
        {"processes", "1"},
        {"budget", "2s"},
        {"timeout", "10s"},
        {"samples", "500"},
        {"launch.kernel", "empty"},
        {"launch.items", "1"},
        {"launch.group_size", "1"},
        {"sync.samples", "10"},
        {"sync.wait_samples", "10"},
    };

    TRY(plan_init(arena, plan, error));
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        TRY(plan_set(arena, plan, settings[i][0], settings[i][1], error));
    return plan_finish(arena, plan, error);
}

static double median_ns(const struct device_report *device, const char *id)
{
    const struct result *result = results_find_ok(&device->results, id);
    return result ? result->median : (double)NAN;
}

static struct launch_costs costs_of(const struct device_report *device)
{
    const double plain_ns = median_ns(device, "observer.plain");
    const double profiled_ns = median_ns(device, "observer.profiling_events");
    const double period_ns = median_ns(device, "sync.once");
    const double plain_call_ns = median_ns(device, "sync.enqueue_only");
    const double profiled_call_ns = median_ns(device, "launch.enqueue");
    if (isnan(plain_ns + profiled_ns + period_ns + plain_call_ns + profiled_call_ns))
        return (struct launch_costs){0};

    /* The plain and the profiled enqueue call also differ in whether they wake the device, so their
     * difference only bounds what the event costs the host. */
    const double event_ns = fmax(profiled_ns - plain_ns, 0);
    const double event_host_ns = fmin(fmax(profiled_call_ns - plain_call_ns, 0), event_ns);
    const double enqueue_ns = fmin(profiled_call_ns - event_host_ns, plain_ns);

    return (struct launch_costs){
        .are_measured = true,
        .round_trip_ns = plain_ns,
        .period_ns = period_ns,
        .enqueue_ns = enqueue_ns,
        .waking_ns = fmax(enqueue_ns - plain_call_ns, 0),
        .empty_run_ns = fmax(median_ns(device, "launch.start_to_end"), 0),
        .event_host_ns = event_host_ns,
        .event_device_ns = event_ns - event_host_ns,
    };
}

/* A program may have chosen another driver for the device than this process would. */
static bool is_alike(const struct identity *traced, const struct identity *found)
{
    return identity_same_device(traced, found) &&
           string_equal(traced->driver_version, found->driver_version);
}

static struct found_devices find_traced(struct arena *arena, const struct inventory *inventory,
                                        const struct traced_devices *devices)
{
    struct found_devices chosen = {0};

    FOR_EACH (const struct found_device, found, &inventory->devices) {
        bool was_used = false;
        FOR_EACH (const struct traced_device, traced, devices)
            was_used |= is_alike(&traced->found.identity, &found->identity);
        if (was_used)
            LIST_PUSH(arena, &chosen, *found);
    }
    return chosen;
}

static MUST_CHECK bool measure(struct sweep *sweep, const struct traced_devices *devices,
                               struct error *error)
{
    struct plan plan;
    TRY(make_plan(sweep->arena, &plan, error));
    TRY(sweep_open(sweep, &plan, (struct strings){0}, error));

    const struct found_devices chosen = find_traced(sweep->arena, &sweep->inventory, devices);
    TRY(sweep_take(sweep, &chosen, error));
    TRY(sweep_measure(sweep, error));
    return sweep_conclude(sweep, error);
}

void costs_measure(struct traced_devices *devices)
{
    struct arena arena = {0};
    struct sweep sweep = {&arena};

    if (measure(&sweep, devices, &(struct error){0}))
        FOR_EACH (struct traced_device, traced, devices)
            FOR_EACH (const struct device_report, measured, &sweep.report.devices)
                if (is_alike(&traced->found.identity, &measured->identity))
                    traced->costs = costs_of(measured);

    sweep_close(&sweep);
    arena_release(&arena);
}
