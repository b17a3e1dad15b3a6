/* cllatency-worker: the only program that loads a driver. It does one job and ends. */
#include <stdio.h>
#include <stdlib.h>

#include "base/os/child.h"
#include "base/os/machine.h"
#include "device/describe.h"
#include "device/enumerate.h"
#include "experiments/controls.h"
#include "experiments/runner.h"
#include "model/settings.h"
#include "wire/messages.h"
#include "wire/wire.h"

static MUST_CHECK bool send_message(enum message_kind kind, const struct shape *shape,
                                    const void *object, struct error *error)
{
    struct text stream = {0};
    wire_append(&stream, kind, shape, object);
    const bool sent = text_check(&stream, error) &&
                      (parent_send(&stream) || FAIL(error, ERROR_SYSTEM, "the parent is gone"));
    text_release(&stream);
    return sent;
}

static MUST_CHECK bool send_note(enum message_kind kind, const char *text, struct error *error)
{
    return send_message(kind, &note_shape, &(struct note){text}, error);
}

static bool send_step(void *unused, const char *step)
{
    (void)unused;
    struct error error;
    return send_note(MESSAGE_STEP, step, &error);
}

static MUST_CHECK bool list_devices(struct bench *bench)
{
    struct inventory inventory = {0};
    struct device_handles handles = {0};
    TRY(send_note(MESSAGE_STEP, "listing devices", bench->error));
    TRY(enumerate_devices(bench->arena, &inventory, &handles, bench->error));
    return send_message(MESSAGE_INVENTORY, &inventory_shape, &inventory, bench->error);
}

static MUST_CHECK bool find_device(struct bench *bench)
{
    const char *step = "finding the device";
    TRY(send_note(MESSAGE_STEP, step, bench->error));
    return enumerate_find(bench->arena, &bench->job->device.identity, &bench->device,
                          bench->error) ||
           FAIL_IN(bench->error, "%s", step);
}

/* Before any driver is loaded, so that none can colour the controls. */
static MUST_CHECK bool send_surroundings(struct bench *bench, struct surroundings *surroundings)
{
    surroundings->settings = settings_collect(bench->arena, &bench->job->device.identity);
    TRY(time_host_controls(bench->arena, &surroundings->controls, bench->error));
    return send_message(MESSAGE_SURROUNDINGS, &surroundings_shape, surroundings, bench->error);
}

/* Only the driver knows for sure which adapter the device is. */
static MUST_CHECK bool resend_with_adapter(struct bench *bench, struct surroundings *surroundings)
{
    if (!properties_find(&surroundings->settings, GPU_SCHEDULING_KEY))
        return true;
    TRY(describe_adapter(bench->arena, bench->device, &surroundings->settings, bench->error));
    return send_message(MESSAGE_SURROUNDINGS, &surroundings_shape, surroundings, bench->error);
}

static MUST_CHECK bool do_task(struct bench *bench, const char *task)
{
    if (bench->job->kind == JOB_PROBE)
        return run_probe(bench, task) &&
               send_message(MESSAGE_PROFILE, &profile_shape, &bench->job->profile, bench->error);
    struct recording recording;
    TRY((bench->job->kind == JOB_DECLARE ? declare_experiment : run_experiment)(bench, task,
                                                                                &recording));
    return send_message(MESSAGE_RECORDING, &recording_shape, &recording, bench->error);
}

static MUST_CHECK bool do_job(struct bench *bench)
{
    const struct job *job = bench->job;
    struct surroundings surroundings = {0};
    if (job->kind == JOB_LIST)
        return list_devices(bench);
    if (job->kind == JOB_CONTROLS)
        return send_surroundings(bench, &surroundings);
    TRY(!job->pin || machine_pin(job->pin, bench->error));
    TRY(job->kind != JOB_MEASURE || send_surroundings(bench, &surroundings));
    TRY(job->kind == JOB_DECLARE || find_device(bench));
    TRY(resend_with_adapter(bench, &surroundings));
    FOR_EACH (const char *, task, &job->tasks)
        TRY(do_task(bench, *task));
    return true;
}

static MUST_CHECK bool receive_job(struct arena *arena, struct job *job, struct error *error)
{
    struct text request = {0};
    struct wire_record record;
    size_t offset = 0;
    const bool received =
        parent_connect(&request, error) &&
        (wire_next(&request, &offset, &record) || FAIL(error, ERROR_USAGE, "no job was sent")) &&
        wire_decode(arena, &record, &job_shape, job, error);
    text_release(&request);
    return received;
}

int main(void)
{
    struct arena arena = {0};
    struct error error = {0};
    struct job job;
    if (!receive_job(&arena, &job, &error)) {
        (void)fprintf(stderr, "cllatency-worker: %s. This program is started by cllatency.\n",
                      error.message);
        arena_release(&arena);
        return 2;
    }
    struct bench bench = {.arena = &arena, .error = &error, .job = &job, .observer = send_step};
    const bool done = do_job(&bench);
    /* What the driver printed belongs in the reason, and may still be in a buffer. */
    (void)fflush(NULL);
    const bool told =
        send_note(done ? MESSAGE_DONE : MESSAGE_ERROR, done ? "" : error.message, &error);
    parent_leave(done && told ? EXIT_SUCCESS : EXIT_FAILURE);
}
