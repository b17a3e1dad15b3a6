#include "experiments/estimates.h"

#include <math.h>

#include "base/string.h"
#include "experiments/pipeline/steps.h"

/* A row's columns, and the launches that an experiment spends on warming up and calibrating. */
#define ROW_VALUES 10.0
#define WARM_UP 3.0
#define DELAY_CHECK 10.0

double delay_if_chosen(const struct properties *values, const char *kernel_key,
                       const char *delay_key)
{
    return string_equal(properties_text(values, kernel_key), "delay")
               ? properties_number(values, delay_key)
               : 0;
}

static double list_length(const struct properties *values, const char *key)
{
    double length = 0;
    char item[64];
    for (const char *cursor = properties_text(values, key);
         string_next_item(&cursor, ',', item, sizeof item);)
        length++;
    return length;
}

size_t idle_samples_after(const struct properties *values, double pause_ns)
{
    const double full_count_up_to_ns = 2.5 * NS_PER_MS;
    const double samples = properties_number(values, "idle.samples");
    return (size_t)fmax(ceil(samples / 10),
                        ceil(samples * fmin(1, full_count_up_to_ns / pause_ns)));
}

struct cost estimate_cold(const struct properties *values, const struct speed_profile *speed)
{
    (void)values;
    return (struct cost){2 * speed->copy_ns, 100};
}

struct cost estimate_launch(const struct properties *values, const struct speed_profile *speed)
{
    const double samples = properties_number(values, "launch.samples");
    const double each_ns =
        speed->copy_ns + delay_if_chosen(values, "launch.kernel", "launch.delay");
    return (struct cost){(samples + properties_number(values, "launch.warm_up") + WARM_UP) *
                             each_ns,
                         samples * (ROW_VALUES + 7)};
}

struct cost estimate_sync(const struct properties *values, const struct speed_profile *speed)
{
    const double delay_ns = delay_if_chosen(values, "sync.kernel", "sync.delay");
    const double samples =
        properties_number(values, "sync.samples") * (1 + list_length(values, "sync.every")) +
        3 * properties_number(values, "sync.wait_samples");
    const double batches = properties_number(values, "sync.batches");
    const double launches =
        samples + batches * properties_number(values, "sync.launches") + 5 * WARM_UP;
    return (struct cost){launches * (speed->launch_ns + delay_ns) + DELAY_CHECK * delay_ns,
                         samples + 2 * batches};
}

struct cost estimate_observer(const struct properties *values, const struct speed_profile *speed)
{
    const double delay_ns = delay_if_chosen(values, "observer.kernel", "observer.delay");
    const double samples = properties_number(values, "observer.samples");
    const double turn_ns = speed->launch_ns + 2 * speed->profiled_launch_ns + 3 * delay_ns;
    return (struct cost){(samples + WARM_UP) * turn_ns + DELAY_CHECK * delay_ns, 3 * samples};
}

struct cost estimate_grid(const struct properties *values, const struct speed_profile *speed)
{
    const struct number_set sizes = parameter_items(values, "grid.groups");
    const double samples = properties_number(values, "grid.samples");
    struct cost cost = {0, 0};
    for (size_t i = 0;
         i < sizes.count && !(sizes.items[i] > properties_number(values, GRID_LIMIT_KEY)); i++) {
        cost.time_ns += (samples + WARM_UP) * (speed->launch_ns + speed->profiled_launch_ns +
                                               2 * sizes.items[i] * speed->group_ns);
        cost.values += samples * (ROW_VALUES + 2);
    }
    return cost;
}

struct cost estimate_gap(const struct properties *values, const struct speed_profile *speed)
{
    const double arrangements = list_length(values, "gap.arrangements");
    const double chains = properties_number(values, "gap.chains");
    const double pair_ns = 2 * properties_number(values, "gap.delay") + 2 * speed->group_ns +
                           speed->launch_ns + speed->profiled_launch_ns;
    const double pairs =
        arrangements * (chains * properties_number(values, "gap.launches") + WARM_UP + 1) +
        DELAY_CHECK / 2;
    return (struct cost){pairs * pair_ns, arrangements * chains *
                                              (properties_number(values, "gap.timed") + 1) *
                                              (ROW_VALUES + 3)};
}

struct cost estimate_pipeline(const struct properties *values, const struct speed_profile *speed)
{
    struct pipeline_steps steps = {0};
    struct error already_checked;
    if (!pipeline_steps_parse(properties_text(values, "pipeline.steps"), &steps, &already_checked))
        return (struct cost){0, 0};
    double run_ns = 0;
    for (size_t i = 0; i < steps.count; i++)
        run_ns +=
            speed->profiled_launch_ns + steps.items[i].duration_ns +
            (double)steps.items[i].size *
                (steps.items[i].kind == STEP_KERNEL ? speed->group_ns : speed->transfer_byte_ns);
    const double variants = list_length(values, "pipeline.variants");
    const double samples = properties_number(values, "pipeline.samples");
    const double hold_check_ns = 6 * (3 * NS_PER_MS + 5 * speed->launch_ns);
    return (struct cost){(2 * variants * (samples + 1) + DELAY_CHECK) * run_ns + hold_check_ns,
                         variants * samples * ((double)steps.count * (ROW_VALUES + 2) + 3)};
}

struct cost estimate_idle(const struct properties *values, const struct speed_profile *speed)
{
    const struct number_set pauses = parameter_items(values, "idle.pauses");
    const double samples = properties_number(values, "idle.samples");
    struct cost cost = {(samples + WARM_UP) * speed->launch_ns, samples};
    for (size_t i = 0; i < pauses.count; i++) {
        const double count = (double)idle_samples_after(values, pauses.items[i]);
        cost.time_ns += count * (pauses.items[i] + 2 * speed->launch_ns);
        cost.values += count;
    }
    return cost;
}
