/* The parameters and settings in which runs differ. */
#include <string.h>

#include "base/string.h"
#include "compare/collection/internal.h"
#include "model/settings.h"

/* The node that a worker happened to start on, and that of the device, are nobody's choice. */
#define CHANCE_SETTINGS "numa_node,device_numa_node"

/* Every report has these, whether or not anybody chose them. */
#define MACHINE_SETTINGS CHANCE_SETTINGS ",cpu_affinity," GPU_SCHEDULING_KEY

void factors_add(struct arena *arena, struct factors *factors, struct factor factor)
{
    FOR_EACH (const struct factor, known, factors)
        if (string_equal(known->key, factor.key) && known->kind == factor.kind)
            return;
    LIST_PUSH(arena, factors, factor);
}

const char *factor_value(struct arena *arena, const struct factor *factor, const struct run *run)
{
    const struct identity *identity = &run->device->identity;
    if (factor->kind == FACTOR_DRIVER)
        return identity->driver_version;
    if (factor->kind == FACTOR_LIBRARY)
        return identity->driver_library;

    const struct properties *values = &run->device->settings;
    if (factor->kind == FACTOR_PARAMETER)
        values = &run->report->plan.parameters;
    return property_as_text(arena, properties_find(values, factor->key));
}

/* The part of EXPERIMENT.PARAMETER after the dot, if it is of that experiment; else NULL. */
static const char *name_within(const char *key, const char *experiment)
{
    const size_t length = strlen(experiment);
    if (string_starts_with(key, experiment) && key[length] == '.')
        return key + length + 1;
    return NULL;
}

bool factor_may_affect(const struct factor *factor, const struct plan *plan,
                       const struct result *result)
{
    if (factor->kind != FACTOR_PARAMETER)
        return true;

    FOR_EACH (const char *, experiment, &plan->experiments)
        if (name_within(factor->key, *experiment))
            return string_equal(*experiment, result->experiment);
    return true;
}

/* A result carries the parameters that define it. */
static bool defines_a_result(const char *key, const struct device_report *device)
{
    FOR_EACH (const struct result, result, &device->results) {
        const char *name = name_within(key, result->experiment);
        if (name && properties_find(&result->parameters, name))
            return true;
    }
    return false;
}

static void add_parameters(struct arena *arena, struct factors *factors, const struct run *run)
{
    const struct plan *plan = &run->report->plan;
    FOR_EACH (const struct property, parameter, &plan->parameters)
        if (strings_has(&plan->fixed, parameter->key) ||
            defines_a_result(parameter->key, run->device))
            factors_add(arena, factors, (struct factor){parameter->key, FACTOR_PARAMETER});
}

static void add_settings(struct arena *arena, struct factors *factors, const struct run *run,
                         const char *except)
{
    FOR_EACH (const struct property, setting, &run->device->settings)
        if (!string_list_has(except, ',', setting->key))
            factors_add(arena, factors, (struct factor){setting->key, FACTOR_SETTING});
}

static void add_driver(struct arena *arena, struct factors *factors, const struct run *left,
                       const struct run *right)
{
    const struct identity *one = &left->device->identity;
    const struct identity *other = &right->device->identity;
    if (!runs_took_turns(left, right) || !string_equal(one->key, other->key))
        return;

    if (!string_equal(one->driver_version, other->driver_version))
        factors_add(arena, factors, (struct factor){"driver", FACTOR_DRIVER});
    else if (!string_equal(one->driver_library, other->driver_library))
        factors_add(arena, factors, (struct factor){"library", FACTOR_LIBRARY});
}

/* A setting that is absent was not set. A parameter that is absent was unknown to that release. */
static bool varies(struct arena *arena, const struct factor *factor, const struct runs *runs)
{
    struct strings values = {0};
    FOR_EACH (const struct run, run, runs) {
        const char *value = factor_value(arena, factor, run);
        if ((value || factor->kind == FACTOR_SETTING) && !strings_has(&values, value))
            LIST_PUSH(arena, &values, value);
        if (values.count > 1)
            return true;
    }
    return false;
}

struct factors factors_that_vary(struct arena *arena, const struct runs *runs)
{
    struct factors candidates = {0};
    FOR_EACH (const struct run, run, runs)
        add_parameters(arena, &candidates, run);
    FOR_EACH (const struct run, run, runs)
        add_settings(arena, &candidates, run, CHANCE_SETTINGS);
    FOR_EACH (const struct run, left, runs)
        for (const struct run *right = runs->items; left->report->pairing && right < left; right++)
            add_driver(arena, &candidates, left, right);

    struct factors varying = {0};
    FOR_EACH (const struct factor, candidate, &candidates)
        if (varies(arena, candidate, runs))
            LIST_PUSH(arena, &varying, *candidate);
    return varying;
}

struct factors factors_chosen(struct arena *arena, const struct run *run)
{
    struct factors chosen = {0};
    FOR_EACH (const char *, key, &run->report->plan.fixed)
        factors_add(arena, &chosen, (struct factor){*key, FACTOR_PARAMETER});
    add_settings(arena, &chosen, run, MACHINE_SETTINGS);
    return chosen;
}
