/* Keeps a plan within the time, the memory and the size of report that are allowed.
 *
 * A launch takes 10 µs on one device and 10 ms on another, so no fixed counts suit both. Stopping
 * when the time is up would not do either: processes would differ in their counts, and a run could
 * not be repeated. So the counts are chosen beforehand. Probes measure the device's speed, each
 * experiment estimates its own time from that, and the plan shrinks until the sum fits --budget.
 *
 * What matters least to the answer goes first:
 * 1. the counts of samples, all by one factor, but none below its `soft_least`;
 * 2. processes, down to the six that a confidence interval needs;
 * 3. experiments that are not essential, from the last;
 * 4. the `soft_least` of the counts, and then all processes but one.
 *
 * A count that the user has set never shrinks. The fitted plan is saved in the report. */
#include "plan/planner.h"

#include <math.h>

#include "base/number.h"
#include "base/string.h"
#include "experiments/catalog.h"
#include "model/report.h"

/* The estimates are rough, so they may use only this share of the budget. */
#define BUDGET_SHARE 0.75
/* Fewer processes give no confidence interval for the median. */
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
        .iteration_ns = known_or(speed->iteration_ns, launch_ns),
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

    catalog_fit(draft->arena, &draft->values, &plan->fixed, &draft->speed);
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

/* The first experiment always stays. */
static void drop_experiments(struct draft *draft)
{
    const struct strings *experiments = &draft->plan->experiments;
    for (size_t i = experiments->count; i > 1 && !fits(draft); i--)
        if (!catalog_find(experiments->items[i - 1])->is_essential)
            LIST_PUSH(draft->arena, &draft->device.skipped, experiments->items[i - 1]);
}

static void shrink_to_fit(struct draft *draft)
{
    /* First drop whatever does not fit even with the smallest counts. */
    draft->keeps_soft_least = true;
    scale_counts(draft, 0);
    drop_processes_to(draft, FEWEST_PROCESSES_KEPT);
    drop_experiments(draft);
    draft->keeps_soft_least = fits(draft);
    scale_counts(draft, 0);
    drop_processes_to(draft, 1);

    /* Then find the largest counts that fit, by bisection. */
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

/* The memory for a sample or a stamp, with the copies that analysis makes of it. */
#define BYTES_PER_KEPT_VALUE 14.0
/* A value takes up to 13 bytes, so this keeps the file within its limit in bytes too. */
#define MOST_SAVED_VALUES (0.95 * REPORT_MAX_VALUES)
/* What an experiment adds to a report apart from raw data. */
#define DESCRIPTION_VALUES 1500.0
#define PROCESS_VALUES 150.0

/* Counts the values in one process's samples and events. */
static double raw_values(const struct plan *plan, const struct properties *values)
{
    double count = 0;
    FOR_EACH (const char *, name, &plan->experiments)
        count += catalog_find(*name)->estimate(values, &(struct speed_profile){0}).values;
    return count;
}

/* The statistics need every sample until the sweep ends, with or without --no-raw. The budget
 * limits how many there can be, so this assumes a device that is faster than any real one. */
static double memory_bytes(struct arena *arena, const struct plan *plan)
{
    const struct speed_profile fastest = {NS_PER_US, NS_PER_US, NS_PER_US, 0.01, 0, NS_PER_US};
    const struct device_plan fitted = budget_fit(arena, plan, "", &fastest);
    const struct properties values = plan_values(arena, plan, &fitted);
    return BYTES_PER_KEPT_VALUE * raw_values(plan, &values) * (double)fitted.processes;
}

bool plan_check_size(struct arena *arena, const struct plan *plan, size_t device_count,
                     struct error *error)
{
    const double bytes = (double)device_count * memory_bytes(arena, plan);
    if (bytes > machine_memory_bytes() / 2)
        return FAIL(error, ERROR_USAGE,
                    "the samples would take about %s GB while they are measured, over half of this "
                    "machine's %s GB; ask for fewer samples, processes or devices",
                    number_rounded(bytes / 1e9).text,
                    number_rounded(machine_memory_bytes() / 1e9).text);

    const double summaries = (double)(device_count * plan->experiments.count) *
                             (DESCRIPTION_VALUES + (double)plan->processes * PROCESS_VALUES);
    double values = summaries;
    if (plan->raw)
        values += (double)(device_count * plan->processes) * raw_values(plan, &plan->parameters);
    if (values > MOST_SAVED_VALUES)
        return FAIL(error, ERROR_USAGE,
                    "the report would hold about %s million values, and a reader takes at most %d "
                    "million; ask for fewer samples, processes or devices%s",
                    number_rounded(values / 1e6).text, REPORT_MAX_VALUES / 1000000,
                    summaries <= MOST_SAVED_VALUES ? ", or for --no-raw" : "");
    return arena_check(arena, error);
}
