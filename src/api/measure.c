/* A sweep of one replicate, in the caller's process. */
#include "analysis/assemble.h"
#include "api/handles.h"
#include "base/os/clock.h"
#include "base/string.h"
#include "device/describe.h"
#include "experiments/catalog.h"
#include "experiments/controls.h"
#include "experiments/runner.h"
#include "findings/findings.h"
#include "model/settings.h"
#include "plan/budget.h"

struct measuring {
    cll_session *session;
    struct arena *arena;
    struct report *report;
    double fraction_done;
    double fraction_per_task;
    struct error first_failure; /* A driver's, or the caller's wish to stop. */
};

static bool tell_progress(void *user, const char *step)
{
    const struct measuring *measuring = user;
    const cll_session *session = measuring->session;
    return !session->progress ||
           session->progress(session->user, step, measuring->fraction_done) == 0;
}

static bool is_cancelled(const struct measuring *measuring)
{
    return measuring->first_failure.kind == ERROR_CANCELLED;
}

/* A driver's error costs only its task. False for any other, which ends the whole. */
static MUST_CHECK bool survive(struct measuring *measuring, struct device_report *device,
                               const char **reason)
{
    const struct error *error = &measuring->session->error;
    TRY(error->kind == ERROR_DRIVER || error->kind == ERROR_CANCELLED);
    *reason = arena_format(measuring->arena, "%s: %s", device->identity.name, error->message);
    if (measuring->first_failure.kind == ERROR_NONE || error->kind == ERROR_CANCELLED)
        error_set(&measuring->first_failure, error->kind, "%s", *reason);
    device->status = DEVICE_PARTIAL;
    device->reason = string_or(device->reason, *reason);
    return true;
}

static MUST_CHECK bool probe(struct measuring *measuring, struct bench *bench,
                             struct device_report *device)
{
    const struct strings probes = job_probes(measuring->arena, &measuring->report->plan, false);
    const char *reason = NULL;
    for (size_t i = 0; i < probes.count && !is_cancelled(measuring); i++)
        TRY(run_probe(bench, probes.items[i]) || survive(measuring, device, &reason));
    measuring->fraction_done += measuring->fraction_per_task;
    return true;
}

static MUST_CHECK bool record(struct measuring *measuring, struct bench *bench,
                              const struct device_plan *fitted, struct device_report *device,
                              struct recordings *recordings)
{
    const struct strings tasks =
        catalog_tasks(measuring->arena, &measuring->report->plan.experiments);
    FOR_EACH (const char *, task, &tasks) {
        const char *name = catalog_find_task(*task)->name;
        const bool is_skipped = strings_has(&fitted->skipped, name);
        const bool is_run = !is_skipped && !is_cancelled(measuring);
        const char *failure = NULL;
        struct recording recording;
        TRY(!is_run || run_experiment(bench, *task, &recording) ||
            survive(measuring, device, &failure));
        if (!is_run || failure)
            TRY(declare_experiment(bench, name, &recording));
        if (is_skipped)
            budget_mark_skipped(&recording);
        recording.failure = is_cancelled(measuring) ? NULL : failure;
        LIST_PUSH(measuring->arena, recordings, recording);
        measuring->fraction_done += measuring->fraction_per_task;
    }
    return true;
}

static MUST_CHECK bool run_on_bench(struct measuring *measuring, struct bench *bench,
                                    struct device_report *device)
{
    struct arena *arena = measuring->arena;
    struct plan *plan = &measuring->report->plan;
    struct process process = {.started = clock_utc_text(arena)};
    TRY(time_host_controls(arena, &process.controls, bench->error) &&
        probe(measuring, bench, device));
    const struct device_plan fitted =
        budget_fit(arena, plan, device->identity.id, &bench->job->profile.speed);
    const char *shrinking = budget_describe(arena, plan, &fitted);
    if (shrinking)
        LIST_PUSH(arena, &device->notes, shrinking);
    LIST_PUSH(arena, &plan->devices, fitted);
    bench->job->values = plan_values(arena, plan, &fitted);

    struct recordings recordings = {0};
    TRY(record(measuring, bench, &fitted, device, &recordings));
    process.outcome = is_cancelled(measuring) ? PROCESS_INTERRUPTED
                      : device->reason        ? PROCESS_FAILED
                                              : PROCESS_OK;
    process.reason = device->reason;
    LIST_PUSH(arena, &device->processes, process);
    device->delay = bench->job->profile.delay;
    return assemble_device(arena, &plan->experiments, &recordings, bench->job->profile.stamp_scale,
                           device, bench->error);
}

static MUST_CHECK bool measure_device(struct measuring *measuring, const struct found_device *found,
                                      cl_device_id handle)
{
    struct error *error = &measuring->session->error;
    struct device_report *device =
        shape_add(measuring->arena, &device_report_shape, &measuring->report->devices);
    TRY(device || FAIL_MEMORY(error));
    device->identity = found->identity;
    device->capabilities = found->capabilities;
    device->settings = settings_collect(measuring->arena, &found->identity);

    struct job job = {.kind = JOB_MEASURE,
                      .device = *found,
                      .values = measuring->report->plan.parameters,
                      .processes = 1};
    shape_clear(&profile_shape, &job.profile);
    struct bench bench = {.arena = measuring->arena,
                          .error = error,
                          .job = &job,
                          .device = handle,
                          .observer = tell_progress,
                          .observer_data = measuring};
    struct error second;
    const char *reason = NULL;
    const bool measured = run_on_bench(measuring, &bench, device);
    const bool closed = bench_close(&bench, measured ? error : &second);
    TRY(measured && (closed || survive(measuring, device, &reason)));
    if (device->status != DEVICE_OK && !is_cancelled(measuring) && !device_has_figures(device))
        device->status = DEVICE_FAILED;
    measuring->report->complete &= device->status == DEVICE_OK;
    return true;
}

static MUST_CHECK bool describe_devices(struct measuring *measuring, const cl_device_id *handles,
                                        size_t count, struct inventory *inventory)
{
    struct error *error = &measuring->session->error;
    for (size_t i = 0; i < count; i++) {
        struct found_device device;
        struct platform platform;
        TRY(handles[i] || FAIL(error, ERROR_USAGE, "device %zu is NULL", i));
        TRY(describe_device(measuring->arena, handles[i], &device, &platform, error) ||
            FAIL_IN(error, "device %zu", i));
        device.handle_index = i;
        LIST_PUSH(measuring->arena, &inventory->devices, device);
        struct platform *known = NULL;
        FOR_EACH (struct platform, earlier, &inventory->platforms)
            known = string_equal(earlier->name, platform.name) ? earlier : known;
        platform.device_count = 1;
        if (known)
            known->device_count++;
        else
            LIST_PUSH(measuring->arena, &inventory->platforms, platform);
    }
    inventory_finish(measuring->arena, inventory);
    return arena_check(measuring->arena, error);
}

static MUST_CHECK bool make_plan(struct measuring *measuring, size_t device_count)
{
    struct plan *plan = &measuring->report->plan;
    struct error *error = &measuring->session->error;
    TRY(session_plan(measuring->session, measuring->arena, plan));
    const struct strings asked = plan->experiments;
    plan->experiments = (struct strings){0};
    FOR_EACH (const char *, name, &asked)
        if (!catalog_find(*name)->needs_fresh_process)
            LIST_PUSH(measuring->arena, &plan->experiments, *name);
    TRY(plan->experiments.count > 0 ||
        FAIL(error, ERROR_USAGE, "cold needs a fresh process: use the command line"));
    measuring->fraction_per_task =
        1 /
        (double)(device_count * (1 + catalog_tasks(measuring->arena, &plan->experiments).count));
    return budget_check_size(plan, device_count, error);
}

static MUST_CHECK bool measure_all(struct measuring *measuring, const cl_device_id *handles,
                                   size_t count)
{
    struct inventory inventory = {0};
    TRY(make_plan(measuring, count) && describe_devices(measuring, handles, count, &inventory));
    measuring->report->platforms = inventory.platforms;
    /* In the caller's order, not the sorted one. */
    for (size_t i = 0; i < count && !is_cancelled(measuring); i++)
        FOR_EACH (const struct found_device, found, &inventory.devices)
            TRY(found->handle_index != i || measure_device(measuring, found, handles[i]));
    TRY(findings_add(measuring->arena, measuring->report, find_in_sweep,
                     &measuring->session->error));
    if (!measuring->report->plan.raw)
        report_drop_raw(measuring->report);
    return true;
}

static MUST_CHECK bool measure(cll_session *session, const cl_device_id *devices, size_t count,
                               cll_report **report)
{
    TRY((devices && count > 0 && report) ||
        FAIL(&session->error, ERROR_USAGE,
             "cll_measure needs a device and a place for the report"));
    TRY(session_new_report(session, report));
    struct measuring measuring = {
        .session = session, .arena = &(*report)->arena, .report = &(*report)->report};
    if (!measure_all(&measuring, devices, count)) {
        cll_report_destroy(*report);
        *report = NULL;
        return false;
    }
    session->error = measuring.first_failure;
    return session->error.kind == ERROR_NONE;
}

cll_status cll_measure(cll_session *session, struct _cl_device_id *const *devices, size_t count,
                       cll_report **report)
{
    if (report)
        *report = NULL;
    return session ? session_status(session, measure(session, devices, count, report))
                   : CLL_ERROR_USAGE;
}
