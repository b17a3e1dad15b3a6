/* Looks up experiments, their tasks and their parameters. */
#include "experiments/catalog.h"

#include <math.h>
#include <string.h>

#define POINT_TO_SPEC(name) &name##_spec,
static const struct experiment_spec *const specs[] = {EXPERIMENTS(POINT_TO_SPEC)};
const struct catalog catalog = {specs, COUNT_OF(specs)};

static const struct parameter shared_parameters[] = {
    {"delay.clock", "auto", "what times the delay kernel", TYPE_CHOICE, USE_SELECTS,
     .choices = "auto,loop," KERNEL_CLOCK_NAMES},
    {0},
};

const struct experiment_spec *catalog_find(const char *name)
{
    for (size_t i = 0; i < catalog.count; i++)
        if (string_equal(specs[i]->name, name))
            return specs[i];
    return NULL;
}

bool catalog_applies(const struct experiment_spec *spec, const struct identity *device)
{
    return spec->placement != PLACE_ONE_CORE || string_equal(device->type, "cpu");
}

double catalog_most_processes(const struct experiment_spec *spec, const struct properties *values)
{
    if (!spec->processes_key)
        return INFINITY;
    return properties_number(values, spec->processes_key);
}

struct strings catalog_tasks(struct arena *arena, const struct strings *experiments)
{
    struct strings tasks = {0};
    FOR_EACH (const char *, name, experiments)
        LIST_PUSH(arena, &tasks, *name);

    /* Backwards, so that callbacks, which slow every later launch, come after the live objects. */
    for (size_t i = catalog.count; i-- > 0;)
        if (specs[i]->deferred && strings_has(experiments, specs[i]->name))
            LIST_PUSH(arena, &tasks, specs[i]->deferred);
    return tasks;
}

const struct experiment_spec *catalog_find_task(const char *task)
{
    for (size_t i = 0; i < catalog.count; i++)
        if (string_equal(specs[i]->deferred, task))
            return specs[i];
    return catalog_find(task);
}

/* The position of its experiment, or the catalog's count. */
static size_t owner_position(const struct parameter *parameter)
{
    for (size_t i = 0; i < catalog.count; i++)
        for (const struct parameter *own = specs[i]->parameters; own->key; own++)
            if (own == parameter)
                return i;
    return catalog.count;
}

const struct experiment_spec *catalog_owner(const struct parameter *parameter)
{
    const size_t position = owner_position(parameter);
    return position < catalog.count ? specs[position] : NULL;
}

const struct parameter *catalog_next_parameter(const struct parameter *previous)
{
    if (previous && previous[1].key)
        return previous + 1;

    const size_t first = previous ? owner_position(previous) + 1 : 0;
    for (size_t i = first; i < catalog.count; i++)
        if (specs[i]->parameters[0].key)
            return specs[i]->parameters;
    return first <= catalog.count ? shared_parameters : NULL;
}

const struct parameter *catalog_find_parameter(const char *key)
{
    FOR_EACH_PARAMETER (parameter)
        if (string_equal(parameter->key, key))
            return parameter;
    return NULL;
}

bool catalog_check(const struct properties *values, struct error *error)
{
    for (size_t i = 0; i < catalog.count; i++)
        if (specs[i]->check)
            TRY(specs[i]->check(values, error));
    return true;
}

void find_in_sweep(const struct finder *finder)
{
    for (size_t i = 0; i < catalog.count; i++)
        if (specs[i]->find)
            specs[i]->find(finder);
    find_stalls(finder);
}

void catalog_fit(struct arena *arena, struct properties *values, const struct strings *fixed,
                 const struct speed_profile *speed)
{
    for (size_t i = 0; i < catalog.count; i++) {
        const struct fitting fitting = {arena, specs[i]->parameters, values, fixed};
        if (speed && specs[i]->fit_device)
            specs[i]->fit_device(&fitting, speed);
        else if (!speed && specs[i]->fit_defaults)
            specs[i]->fit_defaults(&fitting);
    }
}

static void distrust_early_wait(const struct wait_profile *waits, struct measurement *measurement)
{
    struct result *result = &measurement->result;
    if (result->status != RESULT_OK || !(waits->early & WAIT_BIT(measurement->wait)))
        return;

    result->status = RESULT_UNTRUSTED;
    result->reason = waits->reason;
    result->fault = EARLY_RETURN;
}

struct recording catalog_declare(struct arena *arena, const struct job *job,
                                 const struct experiment_spec *spec)
{
    struct recording recording = {.experiment = spec->name, .process = job->process};
    struct properties defining = {0};
    spec->declare(&(struct declaring){arena, job, &job->values, &recording, &defining});

    /* A result carries the parameters that define it, without the experiment's name. */
    for (const struct parameter *parameter = spec->parameters; parameter->key; parameter++) {
        const struct property *value = properties_find(&job->values, parameter->key);
        const char *name = parameter->key + strlen(spec->name) + 1;
        if (value && parameter->use == USE_DEFINES)
            properties_set(arena, &defining,
                           (struct property){name, value->kind, value->text, value->number});
    }

    FOR_EACH (struct measurement, measurement, &recording.measurements) {
        measurement->result.experiment = spec->name;
        measurement->result.method_version = spec->method_version;
        measurement->result.confined = spec->placement == PLACE_ONE_CORE;
        measurement->result.parameters = defining;
        distrust_early_wait(&job->profile.waits, measurement);
    }
    return recording;
}
