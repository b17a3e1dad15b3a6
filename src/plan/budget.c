#include "plan/budget.h"

#include <math.h>

#include "base/number.h"
#include "base/string.h"
#include "experiments/estimates.h"
#include "model/report.h"

/* The estimates are rough, so they may use only this share of the budget. */
#define BUDGET_SHARE 0.75
/* No chain or batch may come near the 2 s after which Windows resets a GPU. */
#define LONGEST_BATCH_NS (600 * NS_PER_MS)
/* A sample or a stamp, with the copies that analysis makes of it. */
#define BYTES_PER_KEPT_VALUE 14.0
/* Fewer give no interval, and no median to speak of. */
enum { FEWEST_PROCESSES_KEPT = 6, FEWEST_LAUNCHES_KEPT = 20 };

struct fitting {
    struct arena *arena;
    const struct plan *plan;
    struct device_plan device;
    struct speed_profile speed;
    struct properties values;
    double fewest_launches;
};

static double known_or(double value, double fallback)
{
    return value >= 0 ? value : fallback;
}

static struct speed_profile with_guesses(const struct speed_profile *speed)
{
    const double launch_ns = known_or(speed->launch_ns, 50 * NS_PER_US);
    return (struct speed_profile){launch_ns, known_or(speed->profiled_launch_ns, 2 * launch_ns),
                                  known_or(speed->copy_ns, 4 * launch_ns),
                                  known_or(speed->group_ns, 100),
                                  known_or(speed->transfer_byte_ns, 1)};
}

static bool is_adjustable(const struct plan *plan, const struct parameter *parameter)
{
    return (parameter->use == USE_SAMPLES || parameter->use == USE_LENGTH) &&
           !strings_has(&plan->fixed, parameter->key);
}

static void keep_within(struct fitting *fitting, const char *key, double least, double most)
{
    const struct parameter *parameter = catalog_find_parameter(key);
    const double count = fmin(properties_number(&fitting->values, key), floor(most));
    if (is_adjustable(fitting->plan, parameter))
        properties_set_number(fitting->arena, &fitting->values, key,
                              fmax(count, fmax(least, parameter->least)));
}

static void shrink_by(struct fitting *fitting, double factor)
{
    const struct properties *asked = &fitting->plan->parameters;
    for (size_t i = 0; i < catalog_parameter_count; i++) {
        const struct parameter *parameter = &catalog_parameters[i];
        if (is_adjustable(fitting->plan, parameter))
            properties_set_number(
                fitting->arena, &fitting->values, parameter->key,
                fmax(parameter->least, ceil(factor * properties_number(asked, parameter->key))));
    }
    keep_within(fitting, "launch.samples", fitting->fewest_launches, INFINITY);
    const double sync_launch_ns =
        fitting->speed.launch_ns + delay_if_chosen(asked, "sync.kernel", "sync.delay");
    keep_within(fitting, "sync.launches", 0, LONGEST_BATCH_NS / sync_launch_ns);
    keep_within(fitting, "gap.launches", 0,
                LONGEST_BATCH_NS / properties_number(asked, "gap.delay"));
    keep_within(fitting, "gap.timed", 0,
                ceil(properties_number(&fitting->values, "gap.launches") / 4));
    keep_within(fitting, "gap.launches", properties_number(&fitting->values, "gap.timed") + 1,
                INFINITY);
}

static bool fits(const struct fitting *fitting)
{
    double time_ns = 0;
    FOR_EACH (const char *, name, &fitting->plan->experiments)
        if (!strings_has(&fitting->device.skipped, *name))
            time_ns += catalog_find(*name)->estimate(&fitting->values, &fitting->speed).time_ns;
    return time_ns * (double)fitting->device.processes <= BUDGET_SHARE * fitting->plan->budget_ns;
}

static void drop_processes_to(struct fitting *fitting, size_t fewest)
{
    while (!fits(fitting) && fitting->device.processes > fewest)
        fitting->device.processes--;
}

/* `launch` is what the tool is for, and `cold` costs next to nothing: they stay. */
static void drop_experiments(struct fitting *fitting)
{
    const struct strings *experiments = &fitting->plan->experiments;
    for (size_t i = experiments->count; i > 1 && !fits(fitting); i--)
        if (!string_equal(experiments->items[i - 1], "launch"))
            LIST_PUSH(fitting->arena, &fitting->device.skipped, experiments->items[i - 1]);
}

static void shrink_to_fit(struct fitting *fitting)
{
    fitting->fewest_launches =
        fmin(FEWEST_LAUNCHES_KEPT, properties_number(&fitting->plan->parameters, "launch.samples"));
    shrink_by(fitting, 0);
    drop_processes_to(fitting, FEWEST_PROCESSES_KEPT);
    drop_experiments(fitting);
    if (!fits(fitting)) {
        fitting->fewest_launches = 0;
        shrink_by(fitting, 0);
    }
    drop_processes_to(fitting, 1);
    double fitting_factor = 0;
    for (int halvings = 1; halvings <= 24; halvings++) {
        const double trial = fitting_factor + ldexp(1, -halvings);
        shrink_by(fitting, trial);
        fitting_factor = fits(fitting) ? trial : fitting_factor;
    }
    shrink_by(fitting, fitting_factor);
}

struct device_plan budget_fit(struct arena *arena, const struct plan *plan, const char *id,
                              const struct speed_profile *speed)
{
    struct fitting fitting = {arena,
                              plan,
                              {.id = id, .processes = plan->processes, .speed = *speed},
                              with_guesses(speed),
                              {0}};
    properties_set_all(arena, &fitting.values, &plan->parameters);
    const double most_groups =
        fmin(0x1p32,
             floor(properties_number(&plan->parameters, "grid.longest") / fitting.speed.group_ns));
    properties_set_number(arena, &fitting.values, GRID_LIMIT_KEY, fmax(1, most_groups));
    shrink_by(&fitting, 1);
    if (!fits(&fitting))
        shrink_to_fit(&fitting);

    struct device_plan device = fitting.device;
    FOR_EACH (const struct property, value, &fitting.values)
        if (value->kind == PROPERTY_NUMBER &&
            value->number != properties_number(&plan->parameters, value->key))
            properties_set(arena, &device.counts, *value);
    device.shrunk =
        device.counts.count > 1 || device.processes < plan->processes || device.skipped.count > 0;
    return device;
}

/* Samples and events of one process, with the parameters in `values`. */
static double raw_values(const struct plan *plan, const struct properties *values)
{
    const struct speed_profile any_speed = {0};
    double count = 0;
    FOR_EACH (const char *, name, &plan->experiments)
        count += catalog_find(*name)->estimate(values, &any_speed).values;
    return count;
}

/* Statistics need every sample until the sweep ends, with or without --no-raw. The budget bounds
 * them too, since no device launches faster than this one. */
static MUST_CHECK bool check_memory(const struct plan *plan, size_t device_count,
                                    struct error *error)
{
    const struct speed_profile fastest = {NS_PER_US, NS_PER_US, NS_PER_US, 0.01, 0};
    struct arena scratch = {0};
    const struct device_plan fitted = budget_fit(&scratch, plan, "", &fastest);
    const struct properties values = plan_values(&scratch, plan, &fitted);
    const double bytes = BYTES_PER_KEPT_VALUE * raw_values(plan, &values) *
                         (double)(device_count * fitted.processes);
    const bool failed = scratch.failed;
    arena_release(&scratch);

    if (failed)
        return FAIL_MEMORY(error);
    if (bytes > machine_memory_bytes() / 2)
        return FAIL(error, ERROR_USAGE,
                    "the samples would take about %s GB while they are measured, over half of this "
                    "machine's %s GB; ask for fewer samples, processes or devices",
                    number_rounded(bytes / 1e9).text,
                    number_rounded(machine_memory_bytes() / 1e9).text);
    return true;
}

bool budget_check_size(const struct plan *plan, size_t device_count, struct error *error)
{
    TRY(check_memory(plan, device_count, error));

    /* A value takes up to 13 bytes, so this keeps the file within its limit in bytes too. */
    const double most_values = 0.95 * REPORT_MAX_VALUES;
    const double description_values = 1500;
    const double process_values = 150;
    const double summaries = (double)(device_count * plan->experiments.count) *
                             (description_values + (double)plan->processes * process_values);
    double values = summaries;
    if (plan->raw)
        values += (double)(device_count * plan->processes) * raw_values(plan, &plan->parameters);

    if (values > most_values)
        return FAIL(error, ERROR_USAGE,
                    "the report would hold about %s million values, and a reader takes at most %d "
                    "million; ask for fewer samples, processes or devices%s",
                    number_rounded(values / 1e6).text, REPORT_MAX_VALUES / 1000000,
                    summaries <= most_values ? ", or for --no-raw" : "");
    return true;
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
    if (properties_find(&device->counts, "launch.samples") &&
        strings_has(&plan->experiments, "launch"))
        LIST_PUSH(arena, &changes,
                  arena_format(arena, "%zu launches a process instead of %zu",
                               parameter_count(&device->counts, "launch.samples"),
                               parameter_count(&plan->parameters, "launch.samples")));
    else if (device->counts.count > 1)
        LIST_PUSH(arena, &changes, "smaller counts");
    if (device->skipped.count > 0)
        LIST_PUSH(arena, &changes,
                  arena_format(arena, "skipped %s", strings_join(arena, &device->skipped, ", ")));
    return arena_format(arena, "The plan was shrunk to fit %s of measuring (--budget): %s.",
                        number_duration(plan->budget_ns).text, strings_join(arena, &changes, "; "));
}

void budget_mark_skipped(struct recording *recording)
{
    FOR_EACH (struct measurement, measurement, &recording->measurements) {
        measurement->result.status = RESULT_SKIPPED;
        measurement->result.reason = "the time allowed for this device (--budget) did not suffice";
    }
}
