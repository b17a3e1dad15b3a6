#include "sweep/sweep.h"

#include "findings/findings.h"
#include "plan/budget.h"

static bool pass_on_step(void *user, const char *step)
{
    struct sweep *sweep = user;
    sweep->progress.step = step;
    return !sweep->observer || sweep->observer(sweep->user, &sweep->progress);
}

bool sweep_open(struct arena *arena, const struct sweep_options *options, struct sweep *sweep,
                struct error *error)
{
    *sweep = (struct sweep){.arena = arena, .observer = options->observer, .user = options->user};
    report_begin(arena, &sweep->report);
    sweep->report.plan = *options->plan;
    TRY(launcher_init(arena, &sweep->launcher, error));
    sweep->launcher.environment = options->environment;
    sweep->launcher.timeout_ns = options->plan->timeout_ns;
    sweep->launcher.watch = pass_on_step;
    sweep->launcher.user = sweep;
    return discover_devices(&sweep->launcher, &sweep->folders, &sweep->inventory, error);
}

void sweep_close(struct sweep *sweep)
{
    drivers_remove_folders(sweep->arena, &sweep->folders);
}

/* Other drivers would only slow each worker's start, and might start threads of their own. */
static void try_alone(struct sweep *sweep, const struct strings *libraries, struct device_run *run)
{
    const char *library = drivers_find(libraries, run->found.identity.driver_library);
    const char *folder = NULL;
    struct error then_with_the_others;
    if (!run->found.driver && library &&
        drivers_isolate(sweep->arena, &sweep->folders, library, &folder, &then_with_the_others)) {
        run->found.driver = folder;
        run->may_rejoin = true;
    }
}

bool sweep_take(struct sweep *sweep, const struct found_devices *devices, struct error *error)
{
    FOR_EACH (const struct found_device, device, devices)
        LIST_PUSH(sweep->arena, &sweep->runs, device_run_begin(device));
    const struct strings libraries = drivers_list(sweep->arena, &sweep->launcher.environment);
    FOR_EACH (struct device_run, run, &sweep->runs)
        try_alone(sweep, &libraries, run);
    sweep->progress.workers = sweep->runs.count * (1 + sweep->report.plan.processes);
    return arena_check(sweep->arena, error) &&
           budget_check_size(&sweep->report.plan, sweep->runs.count, error);
}

bool sweep_select(struct sweep *sweep, struct error *error)
{
    struct found_devices selected = {0};
    return discovery_select(sweep->arena, &sweep->inventory, &sweep->report.plan.selectors,
                            &selected, error) &&
           sweep_take(sweep, &selected, error);
}

bool sweep_probe(struct sweep *sweep, struct error *error)
{
    const struct plan *plan = &sweep->report.plan;
    FOR_EACH (struct device_run, run, &sweep->runs) {
        const struct identity *identity = &run->found.identity;
        const struct device_plan *saved = plan_find_device(plan, identity->id);
        sweep->progress.device = identity->name;
        TRY(device_run_probe(&sweep->launcher, plan, run, error));
        run->plan =
            saved ? *saved : budget_fit(sweep->arena, plan, identity->id, &run->profile.speed);
        sweep->progress.workers -= plan->processes - run->plan.processes;
        sweep->progress.workers_done++;
    }
    return arena_check(sweep->arena, error);
}

bool sweep_round(struct sweep *sweep, struct error *error)
{
    FOR_EACH (struct device_run, run, &sweep->runs) {
        if (device_run_is_finished(run))
            continue;
        sweep->progress.device = run->found.identity.name;
        sweep->progress.process = run->processes.count + 1;
        TRY(device_run_measure(&sweep->launcher, &sweep->report.plan, run, error));
        sweep->progress.workers_done +=
            1 + (device_run_is_finished(run) ? run->plan.processes - run->processes.count : 0);
    }
    return true;
}

bool sweep_is_finished(const struct sweep *sweep)
{
    FOR_EACH (const struct device_run, run, &sweep->runs)
        TRY(device_run_is_finished(run));
    return true;
}

bool sweep_measure(struct sweep *sweep, struct error *error)
{
    TRY(sweep_probe(sweep, error));
    while (!sweep_is_finished(sweep))
        TRY(sweep_round(sweep, error));
    return true;
}

bool sweep_conclude(struct sweep *sweep, struct error *error)
{
    struct report *report = &sweep->report;
    report->platforms = sweep->inventory.platforms;
    /* A broken driver is no part of a sweep whose devices were named, and all found. */
    report->complete =
        report->plan.selectors.count > 0 || !discovery_has_failures(&sweep->inventory);
    report->plan.devices = (struct device_plans){0};
    FOR_EACH (struct device_run, run, &sweep->runs) {
        struct device_report *device =
            shape_add(sweep->arena, &device_report_shape, &report->devices);
        TRY(device || FAIL_MEMORY(error));
        TRY(device_run_report(&sweep->launcher, &report->plan, run, device, error));
        if (run->plan.processes > 0)
            LIST_PUSH(sweep->arena, &report->plan.devices, run->plan);
        report->complete &= device->status == DEVICE_OK;
        if (run->failures.count > 0)
            LIST_PUSH(sweep->arena, &sweep->failures, device->reason);
    }
    TRY(findings_add(sweep->arena, report, find_in_sweep, error));
    if (!report->plan.raw)
        report_drop_raw(report);
    return true;
}
