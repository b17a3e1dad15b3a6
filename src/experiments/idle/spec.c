#include "experiments/idle/idle.h"

#include <math.h>

#include "base/number.h"

static const struct parameter parameters[] = {
    {"idle.pauses", "100us,1ms,10ms,100ms", "the pauses", TYPE_DURATIONS, USE_SELECTS, 1e3,
     10 * NS_PER_S},
    {"idle.samples", "20", "launches after each pause; fewer after long ones", TYPE_COUNT,
     USE_SAMPLES, 1, MOST_SAMPLES},
    {0},
};

const char *idle_id_after(struct arena *arena, double pause_ns)
{
    if ((int64_t)pause_ns % 1000 == 0)
        return arena_format(arena, "idle.after_%sus", number_exact(pause_ns / NS_PER_US).text);
    return arena_format(arena, "idle.after_%sns", number_exact(pause_ns).text);
}

size_t idle_samples_after(const struct properties *values, double pause_ns)
{
    const double full_count_up_to_ns = 1.5 * NS_PER_MS;
    const double samples = properties_number(values, "idle.samples");
    return (size_t)fmax(ceil(samples / 20),
                        ceil(samples * fmin(1, full_count_up_to_ns / pause_ns)));
}

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const double samples = properties_number(values, "idle.samples");
    struct cost cost = {(samples + WARM_UP_LAUNCHES) * speed->launch_ns, samples};

    const struct number_set pauses = parameter_items(values, "idle.pauses");
    for (size_t i = 0; i < pauses.count; i++) {
        const double count = (double)idle_samples_after(values, pauses.items[i]);
        cost.time_ns += count * (pauses.items[i] + 2 * speed->launch_ns);
        cost.values += count;
    }
    return cost;
}

static void declare_results(const struct declaring *out)
{
    declare(out,
            (struct declaration){
                "no pause", "A launch of the empty kernel and clFinish, straight after another"},
            "idle.no_pause");

    const struct number_set pauses = parameter_items(out->values, "idle.pauses");
    for (size_t i = 0; i < pauses.count; i++)
        declare(out,
                (struct declaration){
                    .label =
                        arena_format(out->arena, "after %s", number_duration(pauses.items[i]).text),
                    .description =
                        "A launch of the empty kernel and clFinish, after the host has slept",
                    .series = "idle",
                    .x = pauses.items[i],
                    .x_unit = "ns",
                },
                "%s", idle_id_after(out->arena, pauses.items[i]));
}

const struct experiment_spec idle_spec = {
    .name = "idle",
    .question = "What does a pause cost the next launch?",
    .answers = {"idle.no_pause", "idle.after_*"},
    .method_version = 1,
    .parameters = parameters,
    .placement = PLACE_ALONE,
    .estimate = estimate,
    .declare = declare_results,
};
