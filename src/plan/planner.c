/* Makes a plan from options, or from a saved plan, and checks it. */
#include "plan/planner.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/string.h"
#include "experiments/catalog.h"
#include "workload/workload.h"

#define DEFAULT_BUDGET_NS (30 * NS_PER_S)

static MUST_CHECK bool set_parameter(struct arena *arena, struct properties *values,
                                     const struct parameter *parameter, const char *text,
                                     struct error *error)
{
    struct property value;
    TRY(parameter_parse(arena, parameter, text, &value, error));
    properties_set(arena, values, value);
    return arena_check(arena, error);
}

static bool is_named_in(const char *list, const struct experiment_spec *spec)
{
    if (string_list_has(list, ',', "default") && !spec->is_on_request)
        return true;
    return string_list_has(list, ',', spec->name) ||
           (string_list_has(list, ',', "all") && spec != &workload_spec);
}

/* Those that `list` names, in the order in which they run. */
static struct strings experiments_in(struct arena *arena, const char *list)
{
    struct strings names = {0};
    for (size_t i = 0; i < catalog.count; i++)
        if (is_named_in(list, catalog.items[i]))
            LIST_PUSH(arena, &names, catalog.items[i]->name);
    return names;
}

static const char *all_experiment_names(struct arena *arena)
{
    const struct strings names = experiments_in(arena, "all," WORKLOAD_EXPERIMENT);
    return strings_join(arena, &names, ", ");
}

bool plan_init(struct arena *arena, struct plan *plan, struct error *error)
{
    *plan = (struct plan){
        .experiments = experiments_in(arena, "default"),
        .processes = DEFAULT_PROCESSES,
        .samples = DEFAULT_SAMPLES,
        .timeout_ns = DEFAULT_TIMEOUT_NS,
        .budget_ns = NAN,
        .raw = true,
    };
    FOR_EACH_PARAMETER (parameter)
        if (parameter->use != USE_DERIVED)
            TRY(set_parameter(arena, &plan->parameters, parameter, parameter->default_text, error));
    return true;
}

static MUST_CHECK bool set_experiments(struct arena *arena, struct plan *plan, const char *text,
                                       struct error *error)
{
    char name[64];
    for (const char *rest = text; string_next_item(&rest, ',', name, sizeof name);)
        if (experiments_in(arena, name).count == 0)
            return FAIL(error, ERROR_USAGE,
                        "there is no experiment '%s'; choose from %s, default, all", name,
                        all_experiment_names(arena));

    plan->experiments = experiments_in(arena, text);
    return arena_check(arena, error);
}

bool parse_seconds(const char *text, double *nanoseconds, struct error *error)
{
    double value = 0;
    if (number_parse(text, &value))
        value = round(value * NS_PER_S);
    else if (!number_parse_duration(text, &value))
        value = 0;

    if (value < NS_PER_MS || value > 1e9 * NS_PER_S)
        return FAIL(error, ERROR_USAGE,
                    "'%s' is not a number of seconds, or a duration such as 500ms, 2m or 1h", text);
    *nanoseconds = value;
    return true;
}

bool parse_flag(const char *text, bool *flag, struct error *error)
{
    if (!string_equal(text, "true") && !string_equal(text, "false"))
        return FAIL(error, ERROR_USAGE, "'%s' is not true or false", text);
    *flag = string_equal(text, "true");
    return true;
}

static MUST_CHECK bool fail_unknown_key(struct arena *arena, const char *key, struct error *error)
{
    const char *prefix = arena_format(arena, "%.*s.", (int)strcspn(key, "."), key);
    struct strings siblings = {0};
    FOR_EACH_PARAMETER (parameter)
        if (parameter->use != USE_DERIVED && string_starts_with(parameter->key, prefix))
            LIST_PUSH(arena, &siblings, parameter->key);

    if (siblings.count > 0)
        return FAIL(error, ERROR_USAGE, "no such parameter; choose from %s",
                    strings_join(arena, &siblings, ", "));
    return FAIL(error, ERROR_USAGE,
                "no such parameter; write EXPERIMENT.PARAMETER, where EXPERIMENT is one of %s",
                all_experiment_names(arena));
}

static MUST_CHECK bool set_key(struct arena *arena, struct plan *plan, const char *key,
                               const char *text, struct error *error)
{
    if (string_equal(key, "experiments"))
        return set_experiments(arena, plan, text, error);
    if (string_equal(key, "samples"))
        return parse_count(text, 1, MOST_SAMPLES, &plan->samples, error);
    if (string_equal(key, "processes"))
        return parse_count(text, 1, MOST_PROCESSES, &plan->processes, error);
    if (string_equal(key, "timeout"))
        return parse_seconds(text, &plan->timeout_ns, error);
    if (string_equal(key, "budget"))
        return parse_seconds(text, &plan->budget_ns, error);
    if (string_equal(key, "raw"))
        return parse_flag(text, &plan->raw, error);

    const struct parameter *parameter = catalog_find_parameter(key);
    if (!parameter || parameter->use == USE_DERIVED)
        return fail_unknown_key(arena, key, error);
    TRY(set_parameter(arena, &plan->parameters, parameter, text, error));

    if (!strings_has(&plan->fixed, key))
        LIST_PUSH(arena, &plan->fixed, parameter->key);
    return arena_check(arena, error);
}

bool plan_set(struct arena *arena, struct plan *plan, const char *key, const char *text,
              struct error *error)
{
    if (!set_key(arena, plan, key, text, error))
        return FAIL_IN(error, "%s", key);
    return true;
}

bool plan_set_workload(struct arena *arena, struct plan *plan, const struct workload *workload,
                       struct error *error)
{
    plan->workload = *workload;
    return set_experiments(arena, plan, WORKLOAD_EXPERIMENT, error);
}

static MUST_CHECK bool finish_workload(struct arena *arena, struct plan *plan, struct error *error)
{
    const bool is_wanted = strings_has(&plan->experiments, WORKLOAD_EXPERIMENT);
    if (plan->workload.format) {
        if (!is_wanted) /* It is the last in the catalog. */
            LIST_PUSH(arena, &plan->experiments, WORKLOAD_EXPERIMENT);
        return workload_fit_plan(arena, &plan->workload, &plan->parameters, error);
    }

    if (is_wanted)
        return FAIL(error, ERROR_USAGE,
                    "there is no workload; give one with --workload or --kernel");
    return true;
}

/* No process is planned that would have nothing to do. */
static size_t processes_with_work(const struct plan *plan)
{
    double most = 0;
    FOR_EACH (const char *, name, &plan->experiments)
        most = fmax(most, catalog_most_processes(catalog_find(*name), &plan->parameters));
    return (size_t)fmin(most, (double)plan->processes);
}

bool plan_finish(struct arena *arena, struct plan *plan, struct error *error)
{
    TRY(finish_workload(arena, plan, error));
    FOR_EACH_PARAMETER (parameter) {
        if (parameter->use != USE_SAMPLES || strings_has(&plan->fixed, parameter->key))
            continue;
        const double usual = properties_number(&plan->parameters, parameter->key);
        properties_set_number(arena, &plan->parameters, parameter->key,
                              ceil(usual * (double)plan->samples / DEFAULT_SAMPLES));
    }

    catalog_fit(arena, &plan->parameters, &plan->fixed, NULL);
    plan->processes = processes_with_work(plan);

    /* Whoever asks for more than the default expects to wait for it. */
    if (isnan(plan->budget_ns))
        plan->budget_ns =
            round(DEFAULT_BUDGET_NS * fmax(1, (double)plan->samples / DEFAULT_SAMPLES) *
                  fmax(1, (double)plan->processes / DEFAULT_PROCESSES));

    TRY(arena_check(arena, error));
    return catalog_check(&plan->parameters, error);
}

/* A file may hold anything, so its values are checked as a user's are. */
static MUST_CHECK bool repeat_values(struct arena *arena, const struct properties *saved,
                                     struct properties *values, struct error *error)
{
    FOR_EACH (const struct property, property, saved) {
        const struct parameter *parameter = catalog_find_parameter(property->key);
        if (!parameter)
            return FAIL(error, ERROR_USAGE, "this cllatency has no parameter %s", property->key);

        const char *text = string_or(property_as_text(arena, property), "");
        if (parameter->type == TYPE_DURATION && property->kind == PROPERTY_NUMBER)
            text = arena_format(arena, "%sns", text);
        if (!set_parameter(arena, values, parameter, text, error))
            return FAIL_IN(error, "%s", property->key);
    }
    return true;
}

static MUST_CHECK bool repeat_device(struct arena *arena, struct device_plan device,
                                     struct plan *plan, struct error *error)
{
    if (device.processes < 1 || device.processes > plan->processes)
        return FAIL(error, ERROR_USAGE, "%zu processes for %s, but %zu in all", device.processes,
                    device.id, plan->processes);

    struct properties counts = {0};
    TRY(repeat_values(arena, &device.counts, &counts, error));
    device.counts = counts;
    LIST_PUSH(arena, &plan->devices, device);

    const struct properties values = plan_values(arena, plan, &device);
    TRY(arena_check(arena, error));
    return catalog_check(&values, error);
}

static MUST_CHECK bool repeat_workload(struct arena *arena, const struct plan *saved,
                                       const struct workload *given, struct plan *plan,
                                       struct error *error)
{
    if (!saved->workload.format && given->format)
        return FAIL(error, ERROR_USAGE, "it has no workload");
    if (!saved->workload.format)
        return finish_workload(arena, plan, error);

    struct workload old = workload_copy(arena, &saved->workload);
    TRY(arena_check(arena, error));
    if (!workload_check(arena, &old, error))
        return FAIL_IN(error, "its workload");

    const struct workload_kernel *from_file = workload_first_file(&old);
    if (from_file && !given->format)
        return FAIL(error, ERROR_USAGE,
                    "a report holds no source, so give %s again, with the same --workload or "
                    "--kernel as before",
                    from_file->file);

    plan->workload = given->format ? *given : old;
    TRY(finish_workload(arena, plan, error));
    if (!string_equal(workload_digest(arena, &plan->workload), workload_digest(arena, &old)))
        return FAIL(error, ERROR_USAGE,
                    "the workload or a kernel's source has changed since it was measured; give the "
                    "old one, or measure a new baseline");
    return true;
}

bool plan_repeat(struct arena *arena, const struct plan *saved, const struct workload *given,
                 struct plan *plan, struct error *error)
{
    TRY(plan_init(arena, plan, error));
    TRY(plan_set(arena, plan, "experiments", strings_join(arena, &saved->experiments, ","), error));
    TRY(plan_set(arena, plan, "processes", number_exact((double)saved->processes).text, error));
    TRY(plan_set(arena, plan, "samples", number_exact((double)saved->samples).text, error));
    TRY(plan_set(arena, plan, "timeout", number_fixed(saved->timeout_ns / NS_PER_S, 3).text,
                 error));
    TRY(plan_set(arena, plan, "budget", number_fixed(saved->budget_ns / NS_PER_S, 3).text, error));
    plan->selectors = saved->selectors;
    plan->pin = saved->pin;
    plan->raw = saved->raw;
    plan->fixed = saved->fixed;

    TRY(repeat_values(arena, &saved->parameters, &plan->parameters, error));
    TRY(catalog_check(&plan->parameters, error));
    TRY(repeat_workload(arena, saved, given, plan, error));
    FOR_EACH (const struct device_plan, device, &saved->devices)
        TRY(repeat_device(arena, *device, plan, error));
    return true;
}
