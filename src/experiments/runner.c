#include "experiments/runner.h"

#include "base/string.h"
#include "experiments/catalog.h"
#include "experiments/experiment.h"
#include "experiments/probes.h"

static const struct experiment *const experiments[] = {
    &cold_experiment, &launch_experiment, &sync_experiment,     &observer_experiment,
    &grid_experiment, &gap_experiment,    &pipeline_experiment, &idle_experiment};

static const struct experiment *find_experiment(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(experiments); i++)
        if (string_equal(experiments[i]->name, name))
            return experiments[i];
    return NULL;
}

static MUST_CHECK bool connect(struct bench *bench)
{
    return bench->context || (bench_step(bench, "creating a context") && bench_connect(bench));
}

/* A context that has seen a failure may be spoilt, so it goes too. */
static MUST_CHECK bool conclude(struct bench *bench, bool succeeded)
{
    if (succeeded && arena_check(bench->arena, bench->error) &&
        bench_step(bench, "releasing its objects") && bench_tidy(bench, bench->error))
        return true;
    error_prefix(bench->error, "%s", bench->step);
    struct error after_the_first;
    IGNORE_FAILURE(bench_close(bench, &after_the_first));
    return false;
}

static MUST_CHECK bool try_clock(struct bench *bench, const char *clock)
{
    if (!probe_clock(bench, clock)) {
        TRY(bench->error->kind == ERROR_DRIVER || bench->error->kind == ERROR_UNSUPPORTED);
        properties_set_text(bench->arena, &bench->job->profile.delay.rejected, clock,
                            arena_copy(bench->arena, bench->error->message));
    }
    return true;
}

static MUST_CHECK bool dispatch_probe(struct bench *bench, const char *probe)
{
    static const struct {
        const char *name;
        bool (*run)(struct bench *bench);
    } probes[] = {{PROBE_SPEED, probe_speed},           {PROBE_LOOP, probe_loop},
                  {PROBE_SCALE, probe_scale},           {PROBE_COPY, probe_copy},
                  {PROBE_THROUGHPUT, probe_throughput}, {PROBE_CACHE, probe_cache}};
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        if (string_equal(probes[i].name, probe))
            return probes[i].run(bench) || bench->error->kind == ERROR_UNSUPPORTED;
    return try_clock(bench, probe);
}

bool run_probe(struct bench *bench, const char *probe)
{
    if (probe_is_clock(probe) && !clock_is_worth_trying(bench->job, probe))
        return true;
    bench->task = arena_format(bench->arena, "probe %s", probe);
    return conclude(bench,
                    commands_prepare(bench) && connect(bench) && dispatch_probe(bench, probe));
}

static struct properties defining_parameters(struct bench *bench, const char *experiment)
{
    struct properties parameters = {0};
    for (size_t i = 0; i < catalog_parameter_count; i++) {
        const struct parameter *parameter = &catalog_parameters[i];
        const struct property *value = properties_find(&bench->job->values, parameter->key);
        const char *name = parameter_name_in(parameter, experiment);
        if (name && value && parameter->use == USE_DEFINES)
            properties_set(bench->arena, &parameters,
                           (struct property){name, value->kind, value->text, value->number});
    }
    return parameters;
}

bool declare_experiment(struct bench *bench, const char *name, struct recording *recording)
{
    const struct experiment *experiment = find_experiment(name);
    const struct catalog_entry *entry = catalog_find(name);
    if (!experiment || !entry)
        return FAIL(bench->error, ERROR_USAGE, "there is no experiment '%s'", name);
    *recording = (struct recording){.experiment = entry->name, .process = bench->job->process};
    experiment->declare(bench, recording);
    const struct properties parameters = defining_parameters(bench, name);
    FOR_EACH (struct measurement, measurement, &recording->measurements) {
        measurement->result.experiment = entry->name;
        measurement->result.method_version = entry->method_version;
        measurement->result.parameters = parameters;
    }
    return arena_check(bench->arena, bench->error);
}

bool run_experiment(struct bench *bench, const char *task, struct recording *recording)
{
    const struct catalog_entry *entry = catalog_find_task(task);
    const char *name = entry ? entry->name : task;
    TRY(declare_experiment(bench, name, recording));
    const struct experiment *experiment = find_experiment(name);
    const bool is_epilogue = !string_equal(task, name);
    bench->task = recording->experiment;
    /* An experiment that needs a fresh process times the context itself. */
    bool succeeded =
        commands_prepare(bench) && (catalog_find(name)->needs_fresh_process || connect(bench)) &&
        (is_epilogue ? experiment->measure_epilogue : experiment->measure)(bench, recording);
    if (!succeeded && bench->error->kind == ERROR_UNSUPPORTED) {
        mark_results(recording, "", RESULT_UNSUPPORTED,
                     arena_copy(bench->arena, bench->error->message));
        succeeded = true;
    }
    return conclude(bench, succeeded);
}
