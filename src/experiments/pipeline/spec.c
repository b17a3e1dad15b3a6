#include "experiments/spec.h"

#include "base/string.h"
#include "experiments/pipeline/steps.h"

#define VARIANTS "async,flushed,blocking"

static const struct parameter parameters[] = {
    {"pipeline.steps", "write:4KiB,kernel:150:5us,kernel:120:100us,kernel:190:40us,read:4KiB",
     "write:SIZE, kernel:GROUPS:DURATION, read:SIZE", TYPE_CUSTOM, USE_DEFINES,
     .normalize = pipeline_steps_normalize},
    {"pipeline.group_size", "64", "items in a group, or the device's most", TYPE_COUNT, USE_DEFINES,
     1, MOST_GROUP_SIZE},
    {"pipeline.variants", VARIANTS, "how the steps are sent", TYPE_CHOICES, USE_SELECTS,
     .choices = VARIANTS},
    {"pipeline.samples", "30", "runs of each variant", TYPE_COUNT, USE_SAMPLES, 1, MOST_SAMPLES},
    {0},
};

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const struct pipeline_steps steps = pipeline_steps_of(values);
    double run_ns = 0;
    for (size_t i = 0; i < steps.count; i++) {
        const struct pipeline_step *step = &steps.items[i];
        const double unit_ns =
            step->kind == STEP_KERNEL ? speed->group_ns : speed->transfer_byte_ns;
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
        .label = arena_format(out->arena, "%zu %s", index + 1, step_kind_names[step->kind]),
        .description = "START to END of the step",
        .clock = ON_EVENT_CLOCK,
        .part_of = arena_format(out->arena, "pipeline.%s.total", variant),
        .series = arena_format(out->arena, "pipeline.%s", variant),
        .derivation = {FROM_SPAN, variant, STAMP_START, STAMP_END, .period = steps->count,
                       .first = index, .rows = 1},
    };
    declare(out, part, "%s.%s.duration", part.series, step->name);
    if (index + 1 == steps->count)
        return;

    part.label = arena_format(out->arena, "idle after %s", part.label);
    part.description = "From the step's END to the next one's START";
    part.idle_after = step_kind_names[step->kind];
    part.derivation = (struct derivation){
        FROM_SPAN,      variant,   STAMP_END, STAMP_START, .period = steps->count,
        .first = index, .rows = 1, .reach = 1};
    declare(out, part, "%s.%s.idle_after", part.series, step->name);
}

static void declare_variant(const struct declaring *out, const char *variant)
{
    const struct pipeline_steps steps = pipeline_steps_of(out->values);
    const enum wait_way wait = string_equal(variant, "flushed") ? WAIT_FLUSHED_FINISH : WAIT_FINISH;
    declare(out,
            (struct declaration){
                .label = arena_format(out->arena, "%s, total", variant),
                .description =
                    "From the first enqueue until clFinish returns, with an event for each step",
                .wait = wait,
                .series = "pipeline.total",
            },
            "pipeline.%s.total", variant);
    declare(out,
            (struct declaration){
                .label = arena_format(out->arena, "%s, unprofiled", variant),
                .description = "The same without profiling or events",
                .wait = wait,
                .series = "pipeline.total",
            },
            "pipeline.%s.total_unprofiled", variant);
    declare(out,
            (struct declaration){
                .label = arena_format(out->arena, "%s, idle share", variant),
                .description = "The share of first START to last END in which no step ran",
                .clock = ON_EVENT_CLOCK,
                .unit = UNIT_RATIO,
                .role = ROLE_INFO,
                .derivation = {FROM_IDLE_SHARE, variant, .period = steps.count},
            },
            "pipeline.%s.idle_share", variant);

    for (size_t i = 0; i < steps.count; i++)
        declare_step(out, variant, &steps, i);
}

static struct declaration held_work(const char *label, const char *description)
{
    return (struct declaration){label, description, .role = ROLE_INFO, .series = "pipeline.hold"};
}

static void declare_results(const struct declaring *out)
{
    char variant[16];
    const char *rest = properties_text(out->values, "pipeline.variants");
    while (string_next_item(&rest, ',', variant, sizeof variant))
        declare_variant(out, arena_copy(out->arena, variant));

    declare(out,
            held_work("no flush",
                      "The wait for a 500 µs kernel that was enqueued, unflushed, long before"),
            "pipeline.hold.unflushed");
    declare(out,
            held_work("early flush", "The same with clFlush after the enqueue, the flush included"),
            "pipeline.hold.flushed");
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
};
