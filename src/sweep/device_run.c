/* Probes a device, and turns what its processes recorded into its part of the report. */
#include "sweep/device_run.h"

#include <math.h>

#include "analysis/results.h"
#include "base/string.h"
#include "experiments/catalog.h"

/* With these limits, a device that always hangs costs only a few timeouts. */
enum { MOST_PROBE_HANGS = 2, MOST_HANGS_IN_A_ROW = 3 };

struct device_run device_run_begin(const struct found_device *found)
{
    struct device_run run = {.found = *found};
    shape_clear(&profile_shape, &run.profile);
    shape_clear(&device_plan_shape, &run.plan);
    return run;
}

struct job device_run_job(struct arena *arena, const struct plan *plan,
                          const struct device_run *run, enum job_kind kind, struct strings tasks)
{
    struct job job = {
        .kind = kind,
        .device = run->found,
        .profile = run->profile,
        .values = plan_values(arena, plan, &run->plan),
        .tasks = tasks,
        .process = run->processes.count,
        .processes = run->plan.processes,
        .pin = plan->pin,
        .worker = run->worker,
    };

    if (plan->workload.format)
        LIST_PUSH(arena, &job.workloads, plan->workload);
    FOR_EACH (const struct workload, variant, &plan->variants)
        LIST_PUSH(arena, &job.workloads, *variant);
    FOR_EACH (const struct workload_kernel, kernel, &plan->workload.kernels)
        LIST_PUSH(arena, &job.sources, kernel->source);
    return job;
}

const char *device_run_note_failure(struct arena *arena, struct device_run *run,
                                    const struct worker_outcome *outcome)
{
    const char *reason = arena_format(arena, "%s: %s", run->found.identity.name, outcome->reason);
    LIST_PUSH(arena, &run->failures, reason);
    return reason;
}

const char *device_run_sharing_note(struct arena *arena, const struct device_run *run)
{
    return arena_format(arena,
                        "The sides took turns by process: two workers could not share %s (%s).",
                        run->found.identity.name, run->cannot_share);
}

bool device_run_is_given_up(const struct device_run *run)
{
    return run->hangs_in_a_row >= MOST_HANGS_IN_A_ROW ||
           (run->cannot_play && run->has_nothing_else);
}

bool device_run_probe(const struct launcher *launcher, const struct plan *plan,
                      struct strings probes, struct device_run *run, struct error *error)
{
    struct arena *arena = launcher->arena;
    run->worker = launcher->program;
    struct job job = device_run_job(arena, plan, run, JOB_PROBE, probes);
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
        job_drop_tasks(&job, outcome.tasks_done);
        if (job.tasks.count == 0)
            break;

        const char *probe = job.tasks.items[0];
        const bool is_workload = string_equal(probe, PROBE_WORKLOAD);
        if (is_workload && outcome.is_users_mistake)
            return FAIL(error, ERROR_USAGE, "%s: %s", run->found.identity.name, outcome.complaint);

        /* A candidate, such as a kernel clock, that kills its worker is simply not used. Nor is the
         * workload played again. Any other probe gets a second try. */
        struct properties *rejections = probe_rejections(&job.profile, probe);
        if (rejections)
            properties_set_text(arena, rejections, probe, outcome.reason);
        else if (is_workload)
            run->cannot_play = device_run_note_failure(arena, run, &outcome);
        else
            device_run_note_failure(arena, run, &outcome);
        if (rejections || is_workload || probe == last_failed)
            job_drop_tasks(&job, 1);
        if (outcome.ending == WORKER_HUNG)
            run->hangs_in_a_row++;
        last_failed = probe;
    }

    /* If the device could launch at all, hangs in its probes do not count towards giving it up. */
    run->profile = job.profile;
    run->has_nothing_else = plan->experiments.count == 1;
    if (!isnan(run->profile.speed.launch_ns))
        run->hangs_in_a_row = 0;
    return arena_check(arena, error);
}

bool device_run_is_finished(const struct device_run *run)
{
    return device_run_is_given_up(run) || run->processes.count >= run->plan.processes;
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
    const struct job job = device_run_job(arena, plan, run, JOB_MEASURE, (struct strings){0});
    struct recording recording = catalog_declare(arena, &job, catalog_find(experiment));
    if (strings_has(&run->plan.skipped, experiment)) {
        FOR_EACH (struct measurement, measurement, &recording.measurements) {
            measurement->result.status = RESULT_SKIPPED;
            measurement->result.reason =
                "the time allowed for this device (--budget) did not suffice";
        }
    } else if (run->cannot_play && string_equal(experiment, WORKLOAD_EXPERIMENT)) {
        recording.failure = run->cannot_play;
    } else if (device_run_is_given_up(run)) {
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
        .host_memory = run->profile.host_memory,
        .processes = run->processes,
    };

    const char *shrinking = budget_describe(arena, plan, &run->plan);
    if (shrinking)
        LIST_PUSH(arena, &device->notes, shrinking);
    if (device->identity.ambiguous)
        LIST_PUSH(arena, &device->notes,
                  "Nothing tells this device from its twin but the driver's order, which may "
                  "change between processes.");

    if (run->bad_exit)
        LIST_PUSH(arena, &device->notes,
                  arena_format(arena, "On its way out, with its figures delivered, a worker %s.",
                               run->bad_exit));
    if (run->cannot_share)
        LIST_PUSH(arena, &device->notes, device_run_sharing_note(arena, run));

    FOR_EACH (const char *, experiment, &plan->experiments)
        if (!has_results(run, *experiment) &&
            catalog_applies(catalog_find(*experiment), &device->identity))
            declare_unmeasured(arena, plan, run, *experiment);
    if (run->recordings.count == 0)
        LIST_PUSH(arena, &device->notes,
                  "None of the chosen experiments is for this type of device.");

    TRY(assemble_device(arena, &plan->experiments, &run->recordings, run->profile.stamp_scale,
                        device, error));

    set_status(arena, run, device);
    return arena_check(arena, error);
}
