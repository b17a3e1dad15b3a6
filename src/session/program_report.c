#include <math.h>

#include "analysis/results.h"
#include "base/string.h"
#include "session/internal.h"

enum { METHOD_VERSION = 1 };
enum program_result { WALL_TIME, CPU_TIME, PROGRAM_RESULT_COUNT };

static const struct {
    const char *id;
    const char *label;
    const char *description;
    enum result_role role;
} declared[PROGRAM_RESULT_COUNT] = {
    {PROGRAM_EXPERIMENT ".time", "run time", "From the program's start to its exit, untraced",
     ROLE_PRIMARY},
    {PROGRAM_EXPERIMENT ".cpu_time", "CPU time",
     "In user and kernel mode, with the children that it waited for", ROLE_INFO},
};

static void add_once(struct arena *arena, struct strings *list, const char *text)
{
    if (text && !strings_has(list, text))
        LIST_PUSH(arena, list, text);
}

/* Untraced, it does not show which device it uses. So it has the drivers of all that it could. */
static void identify(struct arena *arena, const struct found_devices *devices,
                     struct identity *identity)
{
    struct strings versions = {0};
    struct strings libraries = {0};
    FOR_EACH (const struct found_device, device, devices) {
        const struct identity *found = &device->identity;
        add_once(arena, &versions,
                 arena_format(arena, "%s %s", found->platform, found->driver_version));
        add_once(arena, &libraries, found->driver_library);
        identity->simulated |= found->simulated;
    }

    identity->id = PROGRAM_EXPERIMENT;
    identity->name = "the program";
    identity->type = "other";
    identity->driver_version = strings_join(arena, &versions, ", ");
    identity->driver_library = string_or(strings_join(arena, &libraries, ", "), NULL);
}

/* Only a worker has the side's environment. */
static MUST_CHECK bool collect_settings(const struct launcher *launcher,
                                        struct properties *settings, struct error *error)
{
    struct job job;
    shape_clear(&job_shape, &job);
    job.kind = JOB_CONTROLS;

    struct worker_outcome outcome;
    TRY(worker_run(launcher, &job, &outcome, error));
    *settings = outcome.surroundings.settings;
    return true;
}

static MUST_CHECK bool declare_results(struct arena *arena, struct results *results,
                                       struct error *error)
{
    for (size_t i = 0; i < PROGRAM_RESULT_COUNT; i++) {
        struct result *result = shape_add(arena, &result_shape, results);
        if (!result)
            return FAIL_MEMORY(error);

        result->id = declared[i].id;
        result->experiment = PROGRAM_EXPERIMENT;
        result->method_version = METHOD_VERSION;
        result->label = declared[i].label;
        result->description = declared[i].description;
        result->role = declared[i].role;
    }
    return true;
}

bool program_report_begin(struct sweep *sweep, bool is_shell_command, struct error *error)
{
    struct arena *arena = sweep->arena;
    struct report *report = &sweep->report;
    report->platforms = sweep->inventory.platforms;
    report->plan.parameters = (struct properties){0};
    report->plan.experiments = (struct strings){0};
    LIST_PUSH(arena, &report->plan.experiments, PROGRAM_EXPERIMENT);

    struct device_report *device = shape_add(arena, &device_report_shape, &report->devices);
    if (!device)
        return FAIL_MEMORY(error);

    identify(arena, &sweep->inventory.devices, &device->identity);
    device->timestamps.trust = TRUST_UNCHECKED;
    TRY(collect_settings(&sweep->launcher, &device->settings, error));
    TRY(declare_results(arena, &device->results, error));

    if (is_shell_command)
        FOR_EACH (struct result, result, &device->results)
            properties_set_flag(arena, &result->parameters, SHELL_KEY, true);
    return arena_check(arena, error);
}

/* Each run is a process with one sample. */
static void add_sample(struct arena *arena, struct result *result, double time_ns)
{
    struct numbers samples = {0};
    LIST_PUSH(arena, &samples, time_ns);
    LIST_PUSH(arena, &result->samples, samples);
}

void program_report_add(struct sweep *sweep, const char *started,
                        const struct program_timing *timing)
{
    struct device_report *device = &sweep->report.devices.items[0];
    LIST_PUSH(sweep->arena, &device->processes,
              ((struct process){.started = started, .load = NAN}));
    add_sample(sweep->arena, &device->results.items[WALL_TIME], timing->wall_ns);
    add_sample(sweep->arena, &device->results.items[CPU_TIME], timing->cpu_ns);
}

bool program_report_conclude(struct sweep *sweep, const char *failure, struct error *error)
{
    struct device_report *device = &sweep->report.devices.items[0];
    if (failure) {
        device->status = DEVICE_FAILED;
        device->reason = failure;
        sweep->report.complete = false;
    }

    FOR_EACH (struct result, result, &device->results) {
        result->process_medians = result->process_p99s = (struct numbers){0};
        if (failure)
            summary_withhold(result, RESULT_FAILED, failure);
        else if (device->processes.count == 0)
            summary_withhold(result, RESULT_SKIPPED, "it ended before the first timed run");
        else
            summary_compute(sweep->arena, &device->timestamps, result);
    }
    return arena_check(sweep->arena, error);
}
