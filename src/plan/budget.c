#include "plan/budget.h"

#include <math.h>

#include "base/number.h"
#include "base/string.h"
#include "experiments/catalog.h"

/* The estimates are rough, so they may use only this share of the budget. */
#define BUDGET_SHARE 0.75
/* Fewer give no interval. */
enum { FEWEST_PROCESSES_KEPT = 6 };

struct draft {
    struct arena *arena;
    const struct plan *plan;
    struct device_plan device;
    struct speed_profile speed;
    struct properties values;
    bool keeps_soft_least;
};

static double known_or(double value, double fallback)
{
    return value >= 0 ? value : fallback;
}

static struct speed_profile with_guesses(const struct speed_profile *speed)
{
    const double launch_ns = known_or(speed->launch_ns, 50 * NS_PER_US);
    return (struct speed_profile){
        .launch_ns = launch_ns,
        .profiled_launch_ns = known_or(speed->profiled_launch_ns, 2 * launch_ns),
        .copy_ns = known_or(speed->copy_ns, 4 * launch_ns),
        .group_ns = known_or(speed->group_ns, 100),
        .transfer_byte_ns = known_or(speed->transfer_byte_ns, 1),
    };
}

/* Gives every count that may shrink this share of what was asked for. */
static void scale_counts(struct draft *draft, double factor)
{
    const struct plan *plan = draft->plan;
    FOR_EACH_PARAMETER (parameter) {
        const bool may_shrink = parameter->use == USE_SAMPLES || parameter->use == USE_LENGTH;
        if (!may_shrink || strings_has(&plan->fixed, parameter->key))
            continue;

        const double asked = properties_number(&plan->parameters, parameter->key);
        const double soft_least = draft->keeps_soft_least ? fmin(parameter->soft_least, asked) : 0;
        const double least = fmax(parameter->least, soft_least);
        properties_set_number(draft->arena, &draft->values, parameter->key,
                              fmax(least, ceil(factor * asked)));
    }

    const struct fitting fitting = {draft->arena, &draft->values, &plan->fixed};
    for (size_t i = 0; i < catalog.count; i++)
        if (catalog.items[i]->fit_device)
            catalog.items[i]->fit_device(&fitting, &draft->speed);
}

static bool fits(const struct draft *draft)
{
    double time_ns = 0;
    FOR_EACH (const char *, name, &draft->plan->experiments)
        if (!strings_has(&draft->device.skipped, *name))
            time_ns += catalog_find(*name)->estimate(&draft->values, &draft->speed).time_ns;
    return time_ns * (double)draft->device.processes <= BUDGET_SHARE * draft->plan->budget_ns;
}

static void drop_processes_to(struct draft *draft, size_t fewest)
{
    while (!fits(draft) && draft->device.processes > fewest)
        draft->device.processes--;
}

/* The first always stays. */
static void drop_experiments(struct draft *draft)
{
    const struct strings *experiments = &draft->plan->experiments;
    for (size_t i = experiments->count; i > 1 && !fits(draft); i--)
        if (!catalog_find(experiments->items[i - 1])->is_essential)
            LIST_PUSH(draft->arena, &draft->device.skipped, experiments->items[i - 1]);
}

static void shrink_to_fit(struct draft *draft)
{
    /* First what must go even with the smallest counts, from the least loss to the greatest. */
    draft->keeps_soft_least = true;
    scale_counts(draft, 0);
    drop_processes_to(draft, FEWEST_PROCESSES_KEPT);
    drop_experiments(draft);
    draft->keeps_soft_least = fits(draft);
    scale_counts(draft, 0);
    drop_processes_to(draft, 1);

    /* Then the largest counts that fit, by bisection. */
    double factor = 0;
    for (int halvings = 1; halvings <= 24; halvings++) {
        const double trial = factor + ldexp(1, -halvings);
        scale_counts(draft, trial);
        if (fits(draft))
            factor = trial;
    }
    scale_counts(draft, factor);
}

static bool has_smaller_counts(const struct device_plan *device)
{
    FOR_EACH (const struct property, count, &device->counts)
        if (catalog_find_parameter(count->key)->use != USE_DERIVED)
            return true;
    return false;
}

struct device_plan budget_fit(struct arena *arena, const struct plan *plan, const char *id,
                              const struct speed_profile *speed)
{
    struct draft draft = {arena, plan, {id, plan->processes, .speed = *speed}, with_guesses(speed)};
    properties_set_all(arena, &draft.values, &plan->parameters);
    scale_counts(&draft, 1);
    if (!fits(&draft))
        shrink_to_fit(&draft);

    struct device_plan *device = &draft.device;
    FOR_EACH (const struct property, value, &draft.values)
        if (value->kind == PROPERTY_NUMBER &&
            value->number != properties_number(&plan->parameters, value->key))
            properties_set(arena, &device->counts, *value);
    device->shrunk = has_smaller_counts(device) || device->processes < plan->processes ||
                     device->skipped.count > 0;
    return *device;
}

static const char *describe_counts(struct arena *arena, const struct plan *plan,
                                   const struct device_plan *device)
{
    FOR_EACH (const struct property, count, &device->counts) {
        const struct parameter *parameter = catalog_find_parameter(count->key);
        if (parameter->soft_least > 0 &&
            strings_has(&plan->experiments, catalog_owner(parameter)->name))
            return arena_format(arena, "%zu %s a process instead of %zu", (size_t)count->number,
                                parameter->help, parameter_count(&plan->parameters, count->key));
    }
    return "smaller counts";
}

const char *budget_describe(struct arena *arena, const struct plan *plan,
                            const struct device_plan *device)
{
    if (!device->shrunk)
        return NULL;

    struct strings changes = {0};
    if (device->processes < plan->processes)
        LIST_PUSH(arena, &changes,
                  arena_format(arena, "%zu processes instead of %zu", device->processes,
                               plan->processes));
    if (has_smaller_counts(device))
        LIST_PUSH(arena, &changes, describe_counts(arena, plan, device));
    if (device->skipped.count > 0)
        LIST_PUSH(arena, &changes,
                  arena_format(arena, "skipped %s", strings_join(arena, &device->skipped, ", ")));

    return arena_format(arena, "The plan was shrunk to fit %s of measuring (--budget): %s.",
                        number_duration(plan->budget_ns).text, strings_join(arena, &changes, "; "));
}
