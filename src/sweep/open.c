/* Sets a sweep up to run in workers. */
#include "sweep/sweep.h"

static bool pass_on_step(void *user, const char *step)
{
    struct sweep *sweep = user;
    sweep->progress.step = step;
    return !sweep->observer || sweep->observer(sweep->user, &sweep->progress);
}

bool sweep_open(struct sweep *sweep, const struct plan *plan, struct strings environment,
                struct error *error)
{
    report_begin(sweep->arena, &sweep->report);
    sweep->report.plan = *plan;

    TRY(launcher_init(sweep->arena, &sweep->launcher, error));
    sweep->launcher.environment = environment;
    sweep->launcher.timeout_ns = plan->timeout_ns;
    sweep->launcher.watch = pass_on_step;
    sweep->launcher.user = sweep;

    return discover_devices(&sweep->launcher, &sweep->folders, &sweep->inventory, error);
}

void sweep_close(struct sweep *sweep)
{
    drivers_remove_folders(sweep->arena, &sweep->folders);
}

bool sweep_take(struct sweep *sweep, const struct found_devices *devices, struct error *error)
{
    struct arena *arena = sweep->arena;
    const struct strings libraries = drivers_list(arena, &sweep->launcher.environment);
    FOR_EACH (const struct found_device, device, devices) {
        /* Other drivers would only slow each worker's start, and might start threads of their own.
         * If it cannot be loaded alone, it is loaded with them. */
        struct device_run run = device_run_begin(device);
        const char *library = drivers_find(&libraries, device->identity.driver_library);
        if (library && !device->driver)
            run.may_rejoin = drivers_isolate(arena, &sweep->folders, library, &run.found.driver,
                                             &(struct error){0});
        LIST_PUSH(arena, &sweep->runs, run);
    }

    sweep->progress.workers = sweep->runs.count * (1 + sweep->report.plan.processes);
    return plan_check_size(arena, &sweep->report.plan, sweep->runs.count, error);
}

bool sweep_select(struct sweep *sweep, struct error *error)
{
    struct found_devices selected = {0};
    TRY(discovery_select(sweep->arena, &sweep->inventory, &sweep->report.plan.selectors, &selected,
                         error));
    return sweep_take(sweep, &selected, error);
}
