#include "sweep/device_run.h"

#include <math.h>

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

static struct job job_for(struct arena *arena, const struct plan *plan,
                          const struct device_run *run, enum job_kind kind, struct strings tasks)
{
    return (struct job){
        .kind = kind,
        .device = run->found,
        .profile = run->profile,
        .values = plan_values(arena, plan, &run->plan),
        .tasks = tasks,
        .process = run->processes.count,
        .processes = run->plan.processes,
        .pin = plan->pin,
    };
}

static void drop_tasks(struct strings *tasks, size_t count)
{
    count = at_most(count, tasks->count);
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
    const bool may_die = launcher->program != NULL;
    struct job job = job_for(arena, plan, run, JOB_PROBE, plan_probes(arena, plan, may_die));
    const char *last_failed = NULL;
    while (job.tasks.count > 0 && run->hangs_in_a_row < MOST_PROBE_HANGS) {
        struct worker_outcome outcome;
        TRY(launcher->run(launcher, &job, &outcome, error));
        if (outcome.ending == WORKER_INTERRUPTED)
            return FAIL(error, ERROR_CANCELLED, "interrupted");
        if (outcome.device_is_gone && run->may_rejoin) {
            run->may_rejoin = false;
            job.device.driver = run->found.driver = NULL;
            continue;
        }

        job.profile = outcome.profile;
        drop_tasks(&job.tasks, outcome.tasks_done);
        if (job.tasks.count == 0)
            break;

        /* A clock that kills its worker is merely not to be used. Other probes get a second try. */
        const char *probe = job.tasks.items[0];
        if (probe_is_clock(probe))
            properties_set_text(arena, &job.profile.delay.rejected, probe, outcome.reason);
        else
            note_failure(arena, run, &outcome);
        if (probe_is_clock(probe) || probe == last_failed)
            drop_tasks(&job.tasks, 1);
        if (outcome.ending == WORKER_HUNG)
            run->hangs_in_a_row++;
        last_failed = probe;
    }

    /* A device that could launch at all starts afresh. */
    run->profile = job.profile;
    if (!isnan(run->profile.speed.launch_ns))
        run->hangs_in_a_row = 0;
    return arena_check(arena, error);
}

static struct strings tasks_to_run(struct arena *arena, const struct plan *plan,
                                   const struct device_run *run)
{
    struct strings tasks = {0};
    const struct strings planned = catalog_tasks(arena, &plan->experiments);
    FOR_EACH (const char *, task, &planned) {
        const bool keeps_hanging = properties_number(&run->hangs, *task) >= MOST_EXPERIMENT_HANGS;
        if (!keeps_hanging && !strings_has(&run->plan.skipped, catalog_find_task(*task)->name))
            LIST_PUSH(arena, &tasks, *task);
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

static void record_failure(struct arena *arena, struct device_run *run,
                           const struct worker_outcome *outcome, const char *task,
                           struct process *process)
{
    const struct recording failed = {
        .experiment = catalog_find_task(task)->name,
        .process = run->processes.count,
        .failure = note_failure(arena, run, outcome),
    };
    LIST_PUSH(arena, &run->recordings, failed);
    process->outcome = PROCESS_FAILED;
    process->reason = string_or(process->reason, failed.failure);

    if (outcome->ending == WORKER_HUNG) {
        properties_set_number(arena, &run->hangs, task,
                              1 + fmax(0, properties_number(&run->hangs, task)));
        run->hangs_in_a_row++;
    }
}

bool device_run_measure(const struct launcher *launcher, const struct plan *plan,
                        struct device_run *run, struct error *error)
{
    struct arena *arena = launcher->arena;
    struct process process = {.started = clock_utc_text(arena)};
    struct job job = job_for(arena, plan, run, JOB_MEASURE, tasks_to_run(arena, plan, run));
    while (job.tasks.count > 0 && !is_given_up(run) && process.outcome != PROCESS_INTERRUPTED) {
        struct worker_outcome outcome;
        TRY(launcher->run(launcher, &job, &outcome, error));
        keep_outcome(arena, run, &outcome, &process);
        drop_tasks(&job.tasks, outcome.tasks_done);

        /* The next worker goes on after the task that failed. */
        if (outcome.ending == WORKER_INTERRUPTED)
            process.outcome = PROCESS_INTERRUPTED;
        else if (job.tasks.count > 0)
            record_failure(arena, run, &outcome, job.tasks.items[0], &process);
        drop_tasks(&job.tasks, 1);
    }

    LIST_PUSH(arena, &run->processes, process);
    TRY(arena_check(arena, error));
    if (process.outcome == PROCESS_INTERRUPTED)
        return FAIL(error, ERROR_CANCELLED, "interrupted");
    return true;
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
static void declare_unmeasured(struct arena *arena, const struct plan *plan, struct device_run *run,
                               const char *experiment)
{
    const struct job job = job_for(arena, plan, run, JOB_MEASURE, (struct strings){0});
    struct recording recording = catalog_declare(arena, &job, catalog_find(experiment));
    if (strings_has(&run->plan.skipped, experiment)) {
        FOR_EACH (struct measurement, measurement, &recording.measurements) {
            measurement->result.status = RESULT_SKIPPED;
            measurement->result.reason =
                "the time allowed for this device (--budget) did not suffice";
        }
    } else if (is_given_up(run)) {
        recording.failure = arena_format(arena, "%s: given up after %d time-outs in a row",
                                         run->found.identity.name, MOST_HANGS_IN_A_ROW);
    }
    LIST_PUSH(arena, &run->recordings, recording);
}

static bool was_interrupted(const struct device_run *run)
{
    const struct processes *processes = &run->processes;
    return !device_run_is_finished(run) || processes->count == 0 ||
           processes->items[processes->count - 1].outcome == PROCESS_INTERRUPTED;
}

static void set_status(struct arena *arena, const struct device_run *run,
                       struct device_report *device)
{
    const struct strings *failures = &run->failures;
    if (failures->count > 0) {
        device->status = device_has_figures(device) ? DEVICE_PARTIAL : DEVICE_FAILED;
        device->reason = failures->items[0];
    } else if (was_interrupted(run)) {
        device->status = DEVICE_PARTIAL;
        device->reason = "interrupted";
    }

    if (failures->count > 1)
        device->reason =
            arena_format(arena, "%s (the first of %zu failures)", device->reason, failures->count);
}

bool device_run_report(struct arena *arena, const struct plan *plan, struct device_run *run,
                       struct device_report *device, struct error *error)
{
    *device = (struct device_report){
        .identity = run->found.identity,
        .capabilities = run->found.capabilities,
        .settings = run->settings,
        .delay = run->profile.delay,
        .processes = run->processes,
    };

    const char *shrinking = budget_describe(arena, plan, &run->plan);
    if (shrinking)
        LIST_PUSH(arena, &device->notes, shrinking);
    if (device->identity.ambiguous)
        LIST_PUSH(arena, &device->notes,
                  "Nothing tells this device from its twin but the driver's order, which may "
                  "change between processes.");

    FOR_EACH (const char *, experiment, &plan->experiments)
        if (!has_results(run, *experiment))
            declare_unmeasured(arena, plan, run, *experiment);
    TRY(assemble_device(arena, &plan->experiments, &run->recordings, run->profile.stamp_scale,
                        device, error));

    set_status(arena, run, device);
    return arena_check(arena, error);
}
