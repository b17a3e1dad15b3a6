#include "sweep/device_run.h"

#include <math.h>
#include <string.h>

#include "analysis/assemble.h"
#include "base/os/clock.h"
#include "base/string.h"
#include "experiments/catalog.h"
#include "plan/budget.h"

/* These keep a device that hangs to a few time-outs. */
enum { MOST_PROBE_HANGS = 2, MOST_EXPERIMENT_HANGS = 2, MOST_HANGS_IN_A_ROW = 3 };

struct device_run device_run_begin(const struct found_device *found)
{
    struct device_run run = {.found = *found};
    shape_clear(&profile_shape, &run.profile);
    shape_clear(&device_plan_shape, &run.plan);
    return run;
}

static struct job job_for(const struct launcher *launcher, const struct plan *plan,
                          const struct device_run *run, enum job_kind kind)
{
    return (struct job){
        .kind = kind,
        .device = run->found,
        .profile = run->profile,
        .values = plan_values(launcher->arena, plan, &run->plan),
        .process = run->processes.count,
        .processes = run->plan.processes,
        .pin = plan->pin,
    };
}

static void drop_tasks(struct strings *tasks, size_t count)
{
    count = count < tasks->count ? count : tasks->count;
    *tasks = (struct strings){tasks->items + count, tasks->count - count, tasks->count - count};
}

static const char *note_failure(struct arena *arena, struct device_run *run,
                                const struct worker_outcome *outcome)
{
    const char *reason = arena_format(arena, "%s: %s", run->found.identity.name, outcome->reason);
    LIST_PUSH(arena, &run->failures, reason);
    return reason;
}

static bool is_given_up(const struct device_run *run)
{
    return run->hangs_in_a_row >= MOST_HANGS_IN_A_ROW;
}

bool device_run_probe(const struct launcher *launcher, const struct plan *plan,
                      struct device_run *run, struct error *error)
{
    struct arena *arena = launcher->arena;
    struct job job = job_for(launcher, plan, run, JOB_PROBE);
    job.tasks = job_probes(arena, plan, true);
    const char *retried = NULL;
    while (job.tasks.count > 0 && run->hangs_in_a_row < MOST_PROBE_HANGS) {
        struct worker_outcome outcome;
        TRY(worker_run(launcher, &job, &outcome, error));
        TRY(outcome.ending != WORKER_INTERRUPTED || FAIL(error, ERROR_CANCELLED, "interrupted"));
        if (run->may_rejoin && outcome.reason && strstr(outcome.reason, DEVICE_NOT_LISTED)) {
            run->may_rejoin = false;
            job.device.driver = run->found.driver = NULL;
            continue;
        }
        job.profile = outcome.profile;
        drop_tasks(&job.tasks, outcome.tasks_done);
        if (job.tasks.count == 0)
            break;
        const char *probe = job.tasks.items[0];
        run->hangs_in_a_row += outcome.ending == WORKER_HUNG;
        /* A clock that kills its worker is merely not to be used. */
        if (probe_is_clock(probe))
            properties_set_text(arena, &job.profile.delay.rejected, probe, outcome.reason);
        else
            note_failure(arena, run, &outcome);
        drop_tasks(&job.tasks, probe_is_clock(probe) || probe == retried);
        retried = probe;
    }
    run->profile = job.profile;
    if (!isnan(run->profile.speed.launch_ns))
        run->hangs_in_a_row = 0;
    return arena_check(arena, error);
}

static struct strings experiments_to_run(struct arena *arena, const struct plan *plan,
                                         const struct device_run *run)
{
    struct strings tasks = {0};
    const struct strings planned = catalog_tasks(arena, &plan->experiments);
    FOR_EACH (const char *, name, &planned) {
        size_t hangs = 0;
        FOR_EACH (const char *, hung, &run->hung)
            hangs += string_equal(*hung, *name);
        if (hangs < MOST_EXPERIMENT_HANGS &&
            !strings_has(&run->plan.skipped, catalog_find_task(*name)->name))
            LIST_PUSH(arena, &tasks, *name);
    }
    return tasks;
}

static void keep_outcome(struct arena *arena, struct device_run *run,
                         const struct worker_outcome *outcome, struct process *process)
{
    if (process->controls.count == 0)
        process->controls = outcome->surroundings.controls;
    if (run->settings.count == 0)
        run->settings = outcome->surroundings.settings;
    FOR_EACH (const struct recording, recording, &outcome->recordings)
        LIST_PUSH(arena, &run->recordings, *recording);
    if (outcome->tasks_done > 0)
        run->hangs_in_a_row = 0;
}

static void charge_failure(struct arena *arena, struct device_run *run,
                           const struct worker_outcome *outcome, const char *task,
                           struct process *process)
{
    const struct recording failed = {.experiment = catalog_find_task(task)->name,
                                     .process = run->processes.count,
                                     .failure = note_failure(arena, run, outcome)};
    LIST_PUSH(arena, &run->recordings, failed);
    process->outcome = PROCESS_FAILED;
    process->reason = string_or(process->reason, failed.failure);
    if (outcome->ending == WORKER_HUNG) {
        LIST_PUSH(arena, &run->hung, task);
        run->hangs_in_a_row++;
    }
}

bool device_run_measure(const struct launcher *launcher, const struct plan *plan,
                        struct device_run *run, struct error *error)
{
    struct arena *arena = launcher->arena;
    struct process process = {.started = clock_utc_text(arena)};
    struct job job = job_for(launcher, plan, run, JOB_MEASURE);
    job.tasks = experiments_to_run(arena, plan, run);
    while (job.tasks.count > 0 && !is_given_up(run) && process.outcome != PROCESS_INTERRUPTED) {
        struct worker_outcome outcome;
        TRY(worker_run(launcher, &job, &outcome, error));
        keep_outcome(arena, run, &outcome, &process);
        drop_tasks(&job.tasks, outcome.tasks_done);
        if (outcome.ending == WORKER_INTERRUPTED)
            process.outcome = PROCESS_INTERRUPTED;
        else if (job.tasks.count > 0)
            charge_failure(arena, run, &outcome, job.tasks.items[0], &process);
        drop_tasks(&job.tasks, 1);
    }
    LIST_PUSH(arena, &run->processes, process);
    TRY(arena_check(arena, error));
    return process.outcome != PROCESS_INTERRUPTED || FAIL(error, ERROR_CANCELLED, "interrupted");
}

bool device_run_is_finished(const struct device_run *run)
{
    return is_given_up(run) || run->processes.count >= run->plan.processes;
}

static bool has_results(const struct device_run *run, const char *experiment)
{
    FOR_EACH (const struct recording, recording, &run->recordings)
        if (string_equal(recording->experiment, experiment) && recording->measurements.count > 0)
            return true;
    return false;
}

/* Results keep their ids even where no worker lived to send them. */
static MUST_CHECK bool name_missing_results(const struct launcher *launcher,
                                            const struct plan *plan, struct device_run *run,
                                            struct error *error)
{
    struct job job = job_for(launcher, plan, run, JOB_DECLARE);
    FOR_EACH (const char *, name, &plan->experiments)
        if (!has_results(run, *name))
            LIST_PUSH(launcher->arena, &job.tasks, *name);
    if (job.tasks.count == 0)
        return true;
    struct launcher uninterrupted = *launcher;
    uninterrupted.watch = NULL;
    uninterrupted.timeout_ns = DEFAULT_TIMEOUT_NS;
    struct worker_outcome outcome;
    TRY(worker_run(&uninterrupted, &job, &outcome, error));
    FOR_EACH (struct recording, recording, &outcome.recordings) {
        if (strings_has(&run->plan.skipped, recording->experiment))
            budget_mark_skipped(recording);
        else if (is_given_up(run))
            recording->failure =
                arena_format(launcher->arena, "%s: given up after %d time-outs in a row",
                             run->found.identity.name, MOST_HANGS_IN_A_ROW);
        LIST_PUSH(launcher->arena, &run->recordings, *recording);
    }
    return true;
}

static void set_status(struct arena *arena, const struct device_run *run,
                       struct device_report *device)
{
    const size_t failures = run->failures.count;
    const bool was_interrupted =
        !device_run_is_finished(run) || run->processes.count == 0 ||
        run->processes.items[run->processes.count - 1].outcome == PROCESS_INTERRUPTED;
    if (failures == 0 && !was_interrupted)
        return;
    device->status = failures == 0 || device_has_figures(device) ? DEVICE_PARTIAL : DEVICE_FAILED;
    device->reason = failures > 0 ? run->failures.items[0] : "interrupted";
    if (failures > 1)
        device->reason =
            arena_format(arena, "%s (the first of %zu failures)", device->reason, failures);
}

bool device_run_report(const struct launcher *launcher, const struct plan *plan,
                       struct device_run *run, struct device_report *device, struct error *error)
{
    struct arena *arena = launcher->arena;
    TRY(name_missing_results(launcher, plan, run, error));
    device->identity = run->found.identity;
    device->capabilities = run->found.capabilities;
    device->settings = run->settings;
    device->delay = run->profile.delay;
    device->processes = run->processes;
    const char *shrinking = budget_describe(arena, plan, &run->plan);
    if (shrinking)
        LIST_PUSH(arena, &device->notes, shrinking);
    if (device->identity.ambiguous)
        LIST_PUSH(arena, &device->notes,
                  "Nothing tells this device from its twin but the driver's order, which may "
                  "change between processes.");
    TRY(assemble_device(arena, &plan->experiments, &run->recordings, run->profile.stamp_scale,
                        device, error));
    set_status(arena, run, device);
    return arena_check(arena, error);
}
