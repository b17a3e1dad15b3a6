/* Runs one probe or one experiment on a bench, and tidies up after it. */
#include "experiments/runner.h"

#include "base/quantile.h"
#include "experiments/catalog.h"
#include "experiments/measure.h"
#include "experiments/probes/probes.h"

/* In the catalog's order. */
#define POINT_TO_METHOD(name) &name##_method,
static const struct experiment_method *const methods[] = {EXPERIMENTS(POINT_TO_METHOD)};

static MUST_CHECK bool connect(struct bench *bench)
{
    if (bench->context)
        return true;
    TRY(bench_step(bench, "creating a context"));
    return bench_connect(bench);
}

static MUST_CHECK bool tidy_up(struct bench *bench)
{
    TRY(arena_check(bench->arena, bench->error));
    TRY(bench_step(bench, "releasing its objects"));
    return bench_tidy(bench, bench->error);
}

/* After a failure the context may be damaged, so it is released too. */
static MUST_CHECK bool conclude(struct bench *bench, bool succeeded)
{
    if (succeeded && tidy_up(bench))
        return true;

    IGNORE_FAILURE(bench_close(bench, &(struct error){0}));

    /* A mistake of the user's names its own place. */
    if (bench->error->kind == ERROR_USAGE)
        return false;
    return FAIL_IN(bench->error, "%s", bench->step);
}

static MUST_CHECK bool probe_candidate(struct bench *bench, const char *name)
{
    if (probe_is_clock(name))
        return probe_clock(bench, name);
    if (probe_is_host_memory(name))
        return probe_host_memory(bench, name);
    return probe_live_objects(bench, name);
}

/* A candidate is a clock, a kind of host memory or a number of live objects. One that does not work
 * is noted in the profile, and is no failure of the device. */
static MUST_CHECK bool try_candidate(struct bench *bench, const char *name)
{
    if (probe_candidate(bench, name))
        return true;

    const struct error *error = bench->error;
    properties_set_text(bench->arena, probe_rejections(&bench->job->profile, name), name,
                        arena_copy(bench->arena, error->message));
    return error->kind == ERROR_DRIVER || error->kind == ERROR_UNSUPPORTED;
}

static bool is_worth_trying(const struct job *job, const char *probe)
{
    if (probe_is_clock(probe))
        return clock_is_worth_trying(job, probe);
    if (probe_is_host_memory(probe))
        return !job->profile.host_memory.kind &&
               (host_memory_suits(&job->device, probe) ||
                string_equal(properties_text(&job->values, "arrival.memory"), probe));
    return true;
}

static MUST_CHECK bool dispatch_probe(struct bench *bench, const char *probe)
{
    static const struct {
        const char *name;
        MUST_CHECK bool (*run)(struct bench *bench);
    } probes[] = {{PROBE_SPEED, probe_speed},           {PROBE_LOOP, probe_loop},
                  {PROBE_SCALE, probe_scale},           {PROBE_COPY, probe_copy},
                  {PROBE_THROUGHPUT, probe_throughput}, {PROBE_CACHE, probe_cache},
                  {PROBE_ORDER, probe_order},           {PROBE_WORKLOAD, probe_workload},
                  {PROBE_EMPTY_RUN, probe_empty_run},   {PROBE_WAITS, probe_waits}};
    TRY(commands_prepare(bench));
    TRY(connect(bench));

    /* What the device cannot do simply stays unknown. */
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        if (string_equal(probes[i].name, probe))
            return probes[i].run(bench) || bench->error->kind == ERROR_UNSUPPORTED;
    return try_candidate(bench, probe);
}

bool run_probe(struct bench *bench, const char *probe)
{
    if (!is_worth_trying(bench->job, probe))
        return true;

    bench->task = arena_format(bench->arena, "probe %s", probe);
    return conclude(bench, dispatch_probe(bench, probe));
}

/* The results that analysis derives have no blocks of their own, so they get the median of the
 * experiment's controls. */
static void share_controls(struct bench *bench)
{
    struct numbers usual = {0};
    LIST_PUSH(bench->arena, &usual, numbers_median(bench->arena, &bench->controls));
    FOR_EACH (struct measurement, measurement, &bench->recording.measurements)
        if (measurement->derivation.source != FROM_EXPERIMENT)
            measurement->controls = usual;
    bench->controls.count = 0;
}

static MUST_CHECK bool measure(struct bench *bench, const struct experiment_spec *spec,
                               const char *task)
{
    TRY(arena_check(bench->arena, bench->error));
    TRY(commands_prepare(bench));
    if (!spec->needs_fresh_process) /* Else it times the context itself. */
        TRY(connect(bench));

    /* Workers that take turns begin each experiment together. */
    if (bench->job->takes_turns)
        TRY(bench->yield(bench->observer_data));

    size_t position = 0;
    while (catalog.items[position] != spec)
        position++;
    if (string_equal(task, spec->deferred))
        TRY(methods[position]->measure_deferred(bench));
    else
        TRY(methods[position]->measure(bench));

    /* This ends the last block, so that no worker tidies up while another has one to time. */
    return between_blocks(bench);
}

bool run_experiment(struct bench *bench, const char *task)
{
    const struct experiment_spec *spec = catalog_find_task(task);
    if (!spec)
        return FAIL(bench->error, ERROR_USAGE, "there is no experiment '%s'", task);

    bench->task = spec->name;
    bench->recording = catalog_declare(bench->arena, bench->job, spec);
    if (spec->deferred && bench->why_not_deferred) {
        mark_results(&bench->recording, spec->deferred, RESULT_SKIPPED, bench->why_not_deferred);
        if (string_equal(task, spec->deferred))
            return arena_check(bench->arena, bench->error);
    }

    const bool succeeded = measure(bench, spec, task) || accept_unsupported(bench, "");
    share_controls(bench);
    return conclude(bench, succeeded);
}
