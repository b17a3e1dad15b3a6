/* The order of a sweep, whether its jobs run in workers or in the library's caller. */
#include "sweep/sweep.h"

#include "experiments/catalog.h"

struct device_run *sweep_counterpart(const struct sweep *sweep, const struct device_run *run)
{
    FOR_EACH (struct device_run, own, &sweep->runs)
        if (own == run || own->follows == run)
            return own;
    return NULL;
}

bool sweep_probe(struct sweep *sweep, struct error *error)
{
    const struct plan *plan = &sweep->report.plan;
    FOR_EACH (struct device_run, run, &sweep->runs) {
        if (run->plan.processes > 0) /* It has been probed. */
            continue;

        const struct identity *identity = &run->found.identity;
        sweep->progress.device = identity->name;
        const bool may_die = sweep->launcher.program != NULL;
        const struct strings probes = plan_probes(sweep->arena, plan, may_die);
        TRY(device_run_probe(&sweep->launcher, plan, probes, run, error));

        const struct device_plan *saved = plan_find_device(plan, identity->id);
        if (saved)
            run->plan = *saved;
        else
            run->plan = budget_fit(sweep->arena, plan, identity->id, &run->profile.speed);
        sweep->progress.workers -= plan->processes - run->plan.processes;
        sweep->progress.workers_done++;
    }
    return arena_check(sweep->arena, error);
}

bool sweep_round(struct sweep *sweep, size_t round, struct error *error)
{
    FOR_EACH (struct device_run, run, &sweep->runs) {
        if (device_run_is_finished(run) || run->processes.count > round)
            continue;

        const struct plan *plan = &sweep->report.plan;
        sweep->progress.device = run->found.identity.name;
        sweep->progress.process = run->processes.count + 1;
        TRY(process_measure(&(struct process_run){&sweep->launcher, plan, run, &plan->experiments},
                            error));

        /* A device that is given up has no more workers to wait for. */
        sweep->progress.workers_done++;
        if (device_run_is_finished(run))
            sweep->progress.workers_done += run->plan.processes - run->processes.count;
    }
    return true;
}

bool sweep_is_finished(const struct sweep *sweep)
{
    FOR_EACH (const struct device_run, run, &sweep->runs)
        if (!device_run_is_finished(run))
            return false;
    return true;
}

bool sweep_measure(struct sweep *sweep, struct error *error)
{
    TRY(sweep_probe(sweep, error));
    for (size_t round = 0; !sweep_is_finished(sweep); round++)
        TRY(sweep_round(sweep, round, error));
    return true;
}

bool sweep_conclude(struct sweep *sweep, struct error *error)
{
    struct arena *arena = sweep->arena;
    struct report *report = &sweep->report;
    report->platforms = sweep->inventory.platforms;

    /* A broken driver makes the report incomplete, unless the user named the devices. Those were
     * all found, or the sweep would not have begun. */
    report->complete =
        report->plan.selectors.count > 0 || !inventory_has_failures(&sweep->inventory);
    report->plan.devices = (struct device_plans){0};
    report->devices = (struct device_reports){0};
    FOR_EACH (struct device_run, run, &sweep->runs) {
        struct device_report device;
        TRY(device_run_report(arena, &report->plan, run, &device, error));
        LIST_PUSH(arena, &report->devices, device);
        report->complete &= device.status == DEVICE_OK;

        if (run->plan.processes > 0)
            LIST_PUSH(arena, &report->plan.devices, run->plan);
    }

    TRY(findings_add(arena, report, find_in_sweep, error));
    if (!report->plan.raw)
        report_drop_raw(report);
    return true;
}
