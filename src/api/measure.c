/* cll_measure: a sweep of one replicate, whose jobs run in the caller's process. */
#include "api/handles.h"
#include "base/string.h"
#include "device/opencl.h"
#include "experiments/catalog.h"
#include "sweep/sweep.h"
#include "worker/serve.h"

#define WHY_NOT_DEFERRED                                                                         \
    "it can slow this process's later launches: set side_effects to true with cll_session_set, " \
    "or use the command line"

struct measuring {
    cll_session *session;
    const cl_device_id *handles;
    struct sweep sweep;
    struct worker_outcome *outcome; /* Of the job under way. */
    size_t tasks_done;
    size_t steps;               /* For progress: each device's probing, and each of its tasks. */
    struct error first_failure; /* A driver's, or the caller's wish to stop. */
};

static bool tell_progress(void *user, const char *step)
{
    const struct measuring *measuring = user;
    const cll_session *session = measuring->session;
    const double fraction = (double)(measuring->sweep.runs.count - 1 + measuring->tasks_done) /
                            (double)measuring->steps;
    return !session->progress || session->progress(session->user, step, fraction) == 0;
}

static MUST_CHECK bool take_message(void *user, const struct text *message, struct error *error)
{
    struct measuring *measuring = user;
    struct wire_record record;
    if (!wire_next(message, &(size_t){0}, &record))
        return FAIL(error, ERROR_SYSTEM, "a recording is too large");

    if (record.kind == MESSAGE_RECORDING)
        measuring->tasks_done++;
    return outcome_take(measuring->sweep.arena, measuring->outcome, &record, error);
}

/* A driver's error costs only its task. Any other ends the whole. */
static MUST_CHECK bool note_failure(struct measuring *measuring, const struct job *job,
                                    const struct error *error)
{
    if (error->kind != ERROR_DRIVER && error->kind != ERROR_CANCELLED)
        return false;

    measuring->outcome->ending =
        error->kind == ERROR_CANCELLED ? WORKER_INTERRUPTED : WORKER_FAILED;
    measuring->outcome->reason = arena_copy(measuring->sweep.arena, error->message);
    if (measuring->first_failure.kind == ERROR_NONE || error->kind == ERROR_CANCELLED)
        error_set(&measuring->first_failure, error->kind, "%s: %s", job->device.identity.name,
                  error->message);
    return true;
}

static MUST_CHECK bool run_in_process(const struct launcher *launcher, const struct job *job,
                                      struct worker_outcome *outcome, struct error *error)
{
    struct measuring *measuring = launcher->user;
    struct job own_job = *job;
    struct server server = {
        .bench = {launcher->arena, error, &own_job, measuring->handles[job->device.handle_index],
                  tell_progress, measuring},
        .deliver = take_message,
        .user = measuring,
    };
    if (!measuring->session->allows_side_effects)
        server.bench.why_not_deferred = WHY_NOT_DEFERRED;
    *outcome = (struct worker_outcome){WORKER_DONE, .profile = job->profile};
    measuring->outcome = outcome;

    if (!serve_job(&server)) {
        IGNORE_FAILURE(bench_close(&server.bench, &(struct error){0}));
        return note_failure(measuring, job, error);
    }
    if (bench_close(&server.bench, error))
        return true;

    /* A failure to release the context counts as a failure of the last task. */
    outcome->tasks_done--;
    return note_failure(measuring, job, error);
}

static MUST_CHECK bool describe_devices(struct sweep *sweep, const cl_device_id *handles,
                                        size_t count, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct found_device device;
        struct platform platform;
        if (!handles[i])
            return FAIL(error, ERROR_USAGE, "device %zu is NULL", i);
        if (!describe_device(sweep->arena, handles[i], &device, &platform, error))
            return FAIL_IN(error, "device %zu", i);

        device.handle_index = i;
        LIST_PUSH(sweep->arena, &sweep->inventory.devices, device);
        platforms_count_device(sweep->arena, &sweep->inventory.platforms, platform);
    }

    inventory_finish(sweep->arena, &sweep->inventory);
    return arena_check(sweep->arena, error);
}

static MUST_CHECK bool make_plan(cll_session *session, struct arena *arena, size_t device_count,
                                 struct plan *plan)
{
    TRY(plan_init(arena, plan, &session->error));
    if (session->workload.format)
        TRY(plan_set_workload(arena, plan, &session->workload, &session->error));
    FOR_EACH (const struct property, option, &session->options)
        TRY(plan_set(arena, plan, option->key, arena_copy(arena, option->text), &session->error));
    plan->processes = 1;
    TRY(plan_finish(arena, plan, &session->error));

    struct strings possible = {0};
    FOR_EACH (const char *, name, &plan->experiments)
        if (!catalog_find(*name)->needs_fresh_process &&
            catalog_find(*name)->placement != PLACE_ONE_CORE)
            LIST_PUSH(arena, &possible, *name);
    if (possible.count == 0)
        return FAIL(&session->error, ERROR_USAGE, "%s needs a fresh process: use the command line",
                    strings_join(arena, &plan->experiments, ", "));

    plan->experiments = possible;
    return plan_check_size(arena, plan, device_count, &session->error);
}

static MUST_CHECK bool sweep_in_process(struct measuring *measuring, size_t count)
{
    struct sweep *sweep = &measuring->sweep;
    struct error *error = &measuring->session->error;
    TRY(make_plan(measuring->session, sweep->arena, count, &sweep->report.plan));
    TRY(describe_devices(sweep, measuring->handles, count, error));
    measuring->steps =
        count * (1 + catalog_tasks(sweep->arena, &sweep->report.plan.experiments).count);

    /* The devices are measured one after the other, in the caller's order. */
    bool goes_on = true;
    for (size_t i = 0; i < count && goes_on; i++) {
        FOR_EACH (const struct found_device, device, &sweep->inventory.devices)
            if (device->handle_index == i)
                LIST_PUSH(sweep->arena, &sweep->runs, device_run_begin(device));
        goes_on = sweep_measure(sweep, error);
    }

    if (!goes_on && error->kind != ERROR_CANCELLED)
        return false;
    return sweep_conclude(sweep, error);
}

static MUST_CHECK bool measure(cll_session *session, const cl_device_id *devices, size_t count,
                               cll_report **report)
{
    if (!devices || count == 0 || !report)
        return FAIL(&session->error, ERROR_USAGE,
                    "cll_measure needs a device and a place for the report");

    struct arena arena = {0};
    struct measuring measuring = {
        .session = session,
        .handles = devices,
        .sweep = {&arena, .launcher = {&arena, run_in_process, &measuring}},
    };
    report_begin(&arena, &measuring.sweep.report);
    measuring.sweep.report.label = arena_copy(&arena, string_or(session->label, ""));

    const bool has_report = sweep_in_process(&measuring, count) &&
                            session_hand_out(session, &arena, &measuring.sweep.report, report);
    arena_release(&arena);

    if (!has_report)
        return false;

    /* What was measured before a failure has still been handed out. */
    session->error = measuring.first_failure;
    return session->error.kind == ERROR_NONE;
}

cll_status cll_measure(cll_session *session, struct _cl_device_id *const *devices, size_t count,
                       cll_report **report)
{
    if (report)
        *report = NULL;
    if (!session)
        return CLL_ERROR_USAGE;
    return session_status(session, measure(session, devices, count, report));
}
