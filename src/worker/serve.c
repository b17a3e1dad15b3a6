/* Does one job, in a worker or in the library's caller. */
#include "worker/serve.h"

#include "base/os/machine.h"
#include "base/string.h"
#include "experiments/runner.h"
#include "model/settings.h"
#include "workload/workload.h"

bool server_send(struct server *server, enum message_kind kind, const struct shape *shape,
                 const void *object)
{
    struct error *error = server->bench.error;
    struct text message = {0};
    wire_append(&message, kind, shape, object);

    const bool sent = text_check(&message, error) && server->deliver(server->user, &message, error);
    text_release(&message);
    return sent;
}

static MUST_CHECK bool list_devices(struct server *server)
{
    struct inventory inventory = {0};
    TRY(server_send(server, MESSAGE_STEP, &note_shape, &(struct note){"listing devices"}));
    TRY(enumerate_devices(server->bench.arena, &inventory, &(struct device_handles){0},
                          server->bench.error));
    return server_send(server, MESSAGE_INVENTORY, &inventory_shape, &inventory);
}

static MUST_CHECK bool find_device(struct server *server)
{
    struct bench *bench = &server->bench;
    const struct note step = {"finding the device"};
    TRY(server_send(server, MESSAGE_STEP, &note_shape, &step));
    if (!enumerate_find(bench->arena, &bench->job->device.identity, &bench->device, bench->error))
        return FAIL_IN(bench->error, "%s", step.text);
    return true;
}

static MUST_CHECK bool do_task(struct server *server, const char *task)
{
    struct bench *bench = &server->bench;
    if (bench->job->kind == JOB_PROBE) {
        TRY(run_probe(bench, task));
        return server_send(server, MESSAGE_PROFILE, &profile_shape, &bench->job->profile);
    }

    TRY(run_experiment(bench, task));
    return server_send(server, MESSAGE_RECORDING, &recording_shape, &bench->recording);
}

/* The CPU follows from the number of the process. So workers that take turns all measure on the
 * same CPU, and those of the next round on the next one. */
static MUST_CHECK bool choose_cpus(struct server *server)
{
    struct bench *bench = &server->bench;
    const struct job *job = bench->job;
    if (job->pin)
        TRY(machine_pin(job->pin, bench->error));
    if (!job->is_confined && !job->takes_turns)
        return true;

    struct cpu_list allowed;
    TRY(cpu_list_parse(string_or(machine_affinity(bench->arena), "0"), &allowed, bench->error));
    server->cpu = arena_format(bench->arena, "%zu", cpu_list_rotate(&allowed, job->process));
    return true;
}

/* What a check derives does not travel with the job, and nor do a kernel's sources by themselves.
 */
static MUST_CHECK bool restore_workloads(struct bench *bench)
{
    const struct job *job = bench->job;
    FOR_EACH (struct workload, workload, &job->workloads) {
        TRY(workload_check(bench->arena, workload, bench->error));
        for (size_t i = 0; i < at_most(workload->kernels.count, job->sources.count); i++)
            workload->kernels.items[i].source = job->sources.items[i];
    }
    return true;
}

bool serve_job(struct server *server)
{
    struct bench *bench = &server->bench;
    const struct job *job = bench->job;
    if (job->kind == JOB_LIST)
        return list_devices(server);
    TRY(restore_workloads(bench));
    TRY(choose_cpus(server));

    /* The controls are timed before a driver is loaded, so that none can affect them. */
    struct surroundings surroundings = {0};
    if (job->kind == JOB_MEASURE || job->kind == JOB_CONTROLS) {
        surroundings.settings = settings_collect(bench->arena, &job->device.identity);
        TRY(time_host_controls(bench->arena, &surroundings.controls, bench->error));
        TRY(server_send(server, MESSAGE_SURROUNDINGS, &surroundings_shape, &surroundings));
    }
    if (job->kind == JOB_CONTROLS)
        return true;

    /* Threads inherit the affinity, so this must come before the driver starts any. It comes after
     * the controls and settings, which must be those of the other workers too. */
    if (job->is_confined)
        TRY(machine_pin(server->cpu, bench->error));
    if (!bench->device)
        TRY(find_device(server));

    /* Only the driver knows for sure which adapter the device is. */
    if (properties_find(&surroundings.settings, GPU_SCHEDULING_KEY)) {
        TRY(describe_adapter(bench->arena, bench->device, &surroundings.settings, bench->error));
        TRY(server_send(server, MESSAGE_SURROUNDINGS, &surroundings_shape, &surroundings));
    }

    FOR_EACH (const char *, task, &job->tasks)
        TRY(do_task(server, *task));
    return true;
}
