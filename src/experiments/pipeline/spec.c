/* `pipeline` asks where a sequence of a write, kernels and a read loses time. */
#include <math.h>

#include "experiments/pipeline/steps.h"
#include "experiments/spec.h"

#define VARIANTS "async,flushed,blocking"

static const struct parameter parameters[] = {
    {"pipeline.steps", "write:4KiB,kernel:150:5us,kernel:120:100us,kernel:190:40us,read:4KiB",
     "write:SIZE, kernel:GROUPS:DURATION, read:SIZE", TYPE_CUSTOM, USE_DEFINES,
     .normalize = pipeline_steps_normalize},
    {"pipeline.group_size", "64", "items in a group, or the device's most", GROUP_SIZE},
    {"pipeline.variants", VARIANTS, "how the steps are sent", TYPE_CHOICES, USE_SELECTS,
     .choices = VARIANTS},
    {"pipeline.samples", "30", "runs of each variant", SAMPLE_COUNT},
    {0},
};

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const struct pipeline_steps steps = pipeline_steps_of(values);
    double run_ns = 0;
    for (size_t i = 0; i < steps.count; i++) {
        const struct pipeline_step *step = &steps.items[i];
        const double unit_ns =
            step->kind == STEP_LAUNCH ? speed->group_ns : speed->transfer_byte_ns;
        run_ns += speed->profiled_launch_ns + step->duration_ns + (double)step->size * unit_ns;
    }

    const double variants = (double)parameter_length(values, "pipeline.variants");
    const double samples = properties_number(values, "pipeline.samples");
    const double runs = 2 * variants * (samples + 1) + DELAY_CHECK_LAUNCHES;
    const double held_work_ns = 6 * (3 * NS_PER_MS + 5 * speed->launch_ns);
    return (struct cost){runs * run_ns + held_work_ns,
                         variants * samples * ((double)steps.count * (ROW_VALUES + 2) + 3)};
}

static void declare_step(const struct declaring *out, const char *variant,
                         const struct pipeline_steps *steps, size_t index)
{
    const struct pipeline_step *step = &steps->items[index];
    struct declaration part = {
        .id = FORMAT(out, "pipeline.%s.%s.duration", variant, step->name),
        .label = FORMAT(out, "%zu %s", index + 1, step_kind_names[step->kind]),
        .description = "START to END of the step",
        .clock = ON_EVENT_CLOCK,
        .part_of = FORMAT(out, "pipeline.%s.total", variant),
        .series = FORMAT(out, "pipeline.%s", variant),
        .derivation = {FROM_SPAN, variant, STAMP_START, STAMP_END, .period = steps->count,
                       .first = index, .rows = 1},
    };
    declare(out, part);
    if (index + 1 == steps->count)
        return;

    part.id = FORMAT(out, "pipeline.%s.%s.idle_after", variant, step->name);
    part.label = FORMAT(out, "idle after %s", part.label);
    part.description = "From the step's END to the next one's START";
    part.idle_after = step_kind_names[step->kind];
    part.derivation.from_stamp = STAMP_END;
    part.derivation.to_stamp = STAMP_START;
    part.derivation.reach = 1;
    declare(out, part);
}

static void declare_variant(const struct declaring *out, const char *variant)
{
    const struct pipeline_steps steps = pipeline_steps_of(out->values);
    const enum wait_way wait = string_equal(variant, "flushed") ? WAIT_FLUSHED_FINISH : WAIT_FINISH;
    DECLARE(out, FORMAT(out, "pipeline.%s.total", variant), FORMAT(out, "%s, total", variant),
            "From the first enqueue until clFinish returns, with an event for each step",
            .wait = wait, .series = "pipeline.total");
    DECLARE(out, FORMAT(out, "pipeline.%s.total_unprofiled", variant),
            FORMAT(out, "%s, unprofiled", variant), "The same without profiling or events",
            .wait = wait, .series = "pipeline.total");
    DECLARE(out, FORMAT(out, "pipeline.%s.idle_share", variant),
            FORMAT(out, "%s, idle share", variant),
            "The share of first START to last END in which no step ran", ON_EVENT_CLOCK, UNIT_RATIO,
            ROLE_INFO, .derivation = {FROM_IDLE_SHARE, variant, .period = steps.count});

    for (size_t i = 0; i < steps.count; i++)
        declare_step(out, variant, &steps, i);
}

static void declare_results(const struct declaring *out)
{
    char variant[16];
    const char *rest = properties_text(out->values, "pipeline.variants");
    while (string_next_item(&rest, ',', variant, sizeof variant))
        declare_variant(out, arena_copy(out->arena, variant));

    DECLARE(out, "pipeline.hold.unflushed", "no flush",
            "The wait for a 500 µs kernel that was enqueued, unflushed, long before",
            .role = ROLE_INFO, .series = "pipeline.hold");
    DECLARE(out, "pipeline.hold.flushed", "early flush",
            "The same with clFlush after the enqueue, the flush included", .role = ROLE_INFO,
            .series = "pipeline.hold");
}

#define IDLE_NS (50 * NS_PER_US)
#define IDLE_SHARE 0.1
#define HELD_NS (250 * NS_PER_US)

static const struct result *longest_idle_after_kernel(const struct finder *finder,
                                                      const char *series)
{
    const struct result *longest = NULL;
    FOR_EACH (const struct result, result, &finder->device->results)
        if (is_in_series(result, series) && string_equal(result->idle_after, "kernel"))
            longest = slower_of(longest, result);
    return longest;
}

/* A remedy counts if it saves half of the idle time. It need not shorten a long pipeline by a
 * tenth, as helped() would ask. */
static const char *idle_advice(const struct finder *finder, const char *series, double idle_ns)
{
    const double total_ns = median_of(finder, say(finder, "%s.total", series));
    const double unprofiled_ns = median_of(finder, say(finder, "%s.total_unprofiled", series));
    if (total_ns - unprofiled_ns >= idle_ns / 2)
        return say(finder,
                   "Profiling itself causes much of it: the whole takes %s without. Judge this "
                   "pipeline by the host clock.",
                   change_text(finder, total_ns, unprofiled_ns));

    const double flushed_ns = median_of(finder, "pipeline.flushed.total");
    if (total_ns - flushed_ns >= idle_ns / 2)
        return say(finder, "Call clFlush after each step: %s for the whole here.",
                   change_text(finder, total_ns, flushed_ns));

    return say(finder,
               "It stays without profiling%s. Merge short kernels, and check whether the device "
               "also drives a display, or has a newer driver.",
               isnan(flushed_ns) ? "" : ", and with a flush after each step");
}

static void find_idle_after_kernels(const struct finder *finder, const char *series)
{
    const struct result *idle = longest_idle_after_kernel(finder, series);
    const double share = median_of(finder, say(finder, "%s.idle_share", series));
    if (!idle || idle->median < IDLE_NS || !(share >= IDLE_SHARE))
        return;

    const struct finding finding = {
        .id = "idle_after_kernels",
        .summary =
            say(finder,
                "The device idles for up to %s after a kernel, and for %s of the pipeline in all.",
                DURATION(idle->median), number_percent(share).text),
        .advice = idle_advice(finder, series, idle->median),
        .time_lost_ns = RANKING_LAUNCHES * idle->median,
    };
    add_finding(finder, finding,
                say(finder, "%s,%s.idle_share,%s.total,%s.total_unprofiled,pipeline.flushed.total",
                    idle->id, series, series, series));
}

static const char *flush_advice(const struct finder *finder, double unflushed_ns, double flushed_ns)
{
    if (helped(unflushed_ns, flushed_ns))
        return say(finder, "Call clFlush before the host turns to other work: %s of waiting here.",
                   change_text(finder, unflushed_ns, flushed_ns));
    return say(finder,
               "Do not count on the host and the device overlapping: with an early flush the host "
               "still lost %s.",
               DURATION(flushed_ns));
}

static void find_needs_flush(const struct finder *finder)
{
    const struct result *unflushed = result_of(finder, "pipeline.hold.unflushed");
    const struct result *flushed = result_of(finder, "pipeline.hold.flushed");
    if (!unflushed || !flushed)
        return;

    const double gain_ns = unflushed->median - flushed->median;
    const bool was_held = properties_number(&unflushed->observed, "completed_share") < 0.5;
    const bool flush_released_it =
        gain_ns >= HELD_NS || properties_number(&flushed->observed, "completed_share") > 0.5;
    if (!was_held || !flush_released_it)
        return;

    const struct finding finding = {
        .id = "needs_flush",
        .summary = say(finder,
                       "The driver holds commands until a flush: a 500 µs kernel, enqueued long "
                       "before, still took %s to wait for.",
                       DURATION(unflushed->median)),
        .advice = flush_advice(finder, unflushed->median, flushed->median),
        .time_lost_ns = RANKING_LAUNCHES * fmax(gain_ns, 0),
    };
    add_finding(finder, finding, "pipeline.hold.unflushed,pipeline.hold.flushed");
}

static void find(const struct finder *finder)
{
    const char *series =
        result_of(finder, "pipeline.async.total") ? "pipeline.async" : "pipeline.flushed";
    const struct siblings transfers = {
        "slow_async_transfers",
        "The pipeline",
        {{say(finder, "%s.total_unprofiled", series), "with asynchronous transfers"},
         {"pipeline.blocking.total_unprofiled", "with blocking ones", "Use blocking transfers"}},
        .ratio = 1.5,
        .margin_ns = 100 * NS_PER_US,
        .share = 1,
        .is_fault = true,
    };

    /* A transfer that starts late leaves the device idle after a kernel that is not to blame. */
    if (find_worst_way(finder, &transfers))
        series = "pipeline.blocking";
    find_idle_after_kernels(finder, series);
    find_needs_flush(finder);
}

const struct experiment_spec pipeline_spec = {
    .name = "pipeline",
    .question = "Where does write, kernels, read lose time?",
    .answers = {"pipeline.async.total_unprofiled,pipeline.*.total_unprofiled",
                "pipeline.async.idle_share,pipeline.*.idle_share"},
    .method_version = 1,
    .parameters = parameters,
    .probe = PROBE_THROUGHPUT,
    .estimate = estimate,
    .declare = declare_results,
    .find = find,
};
