/* `idle` asks what a pause costs the next launch. */
#include <math.h>

#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"idle.pauses", "100us,1ms,10ms,100ms", "the pauses", TYPE_DURATIONS, USE_SELECTS, 1e3,
     10 * NS_PER_S},
    {"idle.samples", "20", "launches after each pause; fewer after long ones", SAMPLE_COUNT},
    {0},
};

/* As in "idle.after_100us". */
static const char *id_after(const struct declaring *out, double pause_ns)
{
    if ((int64_t)pause_ns % 1000 == 0)
        return FORMAT(out, "idle.after_%sus", number_exact(pause_ns / NS_PER_US).text);
    return FORMAT(out, "idle.after_%sns", number_exact(pause_ns).text);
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
    DECLARE(out, "idle.no_pause", "no pause",
            "A launch of the empty kernel and clFinish, straight after another");

    const struct number_set pauses = parameter_items(out->values, "idle.pauses");
    FOR_EACH (const double, pause_ns, &pauses)
        DECLARE(out, id_after(out, *pause_ns), FORMAT(out, "after %s", DURATION(*pause_ns)),
                "A launch of the empty kernel and clFinish, after the host has slept",
                .series = "idle", .x = *pause_ns, .x_unit = "ns");
}

#define PENALTY_RATIO 2.0
#define PENALTY_NS (20 * NS_PER_US)
#define HARMLESS_RATIO 1.5

/* The pauses are in ascending order. */
static const struct result *longest_harmless_pause(const struct finder *finder,
                                                   const struct result *worst, double usual_ns)
{
    const struct result *harmless = NULL;
    FOR_EACH (const struct result, pause, &finder->device->results)
        if (is_in_series(pause, "idle") && pause->x < worst->x &&
            pause->median <= HARMLESS_RATIO * usual_ns)
            harmless = pause;
    return harmless;
}

static void find(const struct finder *finder)
{
    const double usual_ns = median_of(finder, "idle.no_pause");
    const struct result *worst = NULL;
    FOR_EACH (const struct result, pause, &finder->device->results)
        if (is_in_series(pause, "idle"))
            worst = slower_of(worst, pause);
    if (!worst || !exceeds(worst->median, usual_ns, PENALTY_RATIO, PENALTY_NS))
        return;

    const struct result *harmless = longest_harmless_pause(finder, worst, usual_ns);
    const char *remedy = "";
    if (harmless)
        remedy = say(finder, "Where latency matters, launch something at least every %s: %s here. ",
                     DURATION(harmless->x), change_text(finder, worst->median, harmless->median));

    const bool is_nvidia = finder->device->capabilities.vendor_id == VENDOR_NVIDIA;
    const struct finding finding = {
        .id = "idle_penalty",
        .summary = say(finder, "After a pause of %s a launch takes %s, against %s without one.",
                       DURATION(worst->x), DURATION(worst->median), DURATION(usual_ns)),
        .advice = say(finder,
                      "%sCheck whether the host or the device saves power when idle (`cpupower "
                      "idle-info`%s, or Windows' power plan).",
                      remedy, is_nvidia ? ", `nvidia-smi -q -d PERFORMANCE`" : ""),
        /* Few programs pause before every launch: one in ten is assumed. */
        .time_lost_ns = RANKING_LAUNCHES / 10 * (worst->median - usual_ns),
    };
    add_finding(finder, finding,
                say(finder, "%s,idle.no_pause,%s", worst->id, harmless ? harmless->id : ""));
}

const struct experiment_spec idle_spec = {
    .name = "idle",
    .question = "What does a pause cost the next launch?",
    .answers = {"idle.no_pause", "idle.after_*"},
    .method_version = 1,
    .parameters = parameters,
    .after_pause = "idle.after_*",
    .placement = PLACE_ALONE,
    .estimate = estimate,
    .declare = declare_results,
    .find = find,
};
