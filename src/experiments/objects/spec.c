#include "experiments/objects/objects.h"

#include "base/number.h"

/* No driver is known to run out below this, so the library tries it too. */
#define SAFE_COUNT 1000
/* Making an object is taken to cost this share of a launch. */
#define OBJECT_COST 0.25
#define LONGEST_MAKING_NS NS_PER_S

static const struct parameter parameters[] = {
    {"objects.bytes", "64KiB,16MiB", "sizes of fresh buffers", TYPE_SIZES, USE_SELECTS, 8, 0x1p30},
    {"objects.live", "10,1000,10000", "numbers of live buffers and events", TYPE_COUNTS,
     USE_SELECTS, 1, 1e6},
    {"objects.samples", "20", "samples of each result", TYPE_COUNT, USE_SAMPLES, 1, MOST_SAMPLES},
    {0},
};

bool objects_take_too_long(double count, const struct speed_profile *speed)
{
    return count * OBJECT_COST * speed->launch_ns > LONGEST_MAKING_NS;
}

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const struct number_set counts = parameter_items(values, "objects.live");
    const double results =
        3 + (double)parameter_length(values, "objects.bytes") + 2 * (double)counts.count;
    const double samples = properties_number(values, "objects.samples");

    double most_alive = 0;
    for (size_t i = 0; i < counts.count && !objects_take_too_long(counts.items[i], speed); i++)
        most_alive = counts.items[i];

    const double launches = 2 * results * (samples + WARM_UP_LAUNCHES);
    return (struct cost){(launches + 2 * most_alive * OBJECT_COST) * speed->launch_ns,
                         results * samples};
}

static void declare_fresh_buffer(const struct declaring *out, double bytes)
{
    const struct declaration point = {
        .label = arena_format(out->arena, "fresh buffer of %s", number_size(bytes).text),
        .description = "Creating a buffer, a launch that writes to it, clFinish, and the release",
        .series = "objects.fresh_buffer",
        .x = bytes,
        .x_unit = "bytes",
    };
    declare(out, point, "objects.fresh_buffer.bytes_%zu", (size_t)bytes);
}

static void declare_live(const struct declaring *out, const char *kind, double count)
{
    const char *probe = arena_format(out->arena, PROBE_LIVE "%s_%zu", kind, (size_t)count);
    const char *exhaustion = properties_text(&out->job->profile.exhausted, probe);
    struct declaration point = {
        .label = arena_format(out->arena, "%zu %s: launch + read", (size_t)count, kind),
        .description = "A launch and a blocking read of one word, with so many objects alive",
        .wait = WAIT_OTHER,
        .series = arena_format(out->arena, "objects.live_%s", kind),
        .x = count,
        .x_unit = kind,
    };

    if (exhaustion) {
        point.status = RESULT_UNSUPPORTED;
        point.reason = arena_format(out->arena, "the driver runs out: %s", exhaustion);
    } else if (objects_take_too_long(count, &out->job->profile.speed)) {
        point.status = RESULT_SKIPPED;
        point.reason = "making so many would take too long on this device";
    } else if (count > SAFE_COUNT && !out->job->worker) {
        point.status = RESULT_SKIPPED;
        point.reason = "so many may end the process: use the command line";
    }
    declare(out, point, "objects.%s", probe);
}

static void declare_results(const struct declaring *out)
{
    declare(out,
            (struct declaration){"create a kernel", "clCreateKernel, of a program that is built",
                                 .wait = WAIT_NONE},
            "objects.create_kernel");
    declare(out, (struct declaration){"create a queue", "clCreateCommandQueue", .wait = WAIT_NONE},
            "objects.create_queue");
    declare(out,
            (struct declaration){"fresh queue",
                                 "Creating a queue, its first launch, clFinish, and the release"},
            "objects.fresh_queue");

    const struct number_set sizes = parameter_items(out->values, "objects.bytes");
    for (size_t i = 0; i < sizes.count; i++)
        declare_fresh_buffer(out, sizes.items[i]);

    const struct number_set counts = parameter_items(out->values, "objects.live");
    for (size_t i = 0; i < counts.count; i++)
        declare_live(out, "buffers", counts.items[i]);
    for (size_t i = 0; i < counts.count; i++)
        declare_live(out, "events", counts.items[i]);
}

const struct experiment_spec objects_spec = {
    .name = "objects",
    .question = "What do new and live objects cost?",
    .answers = {"objects.fresh_buffer.bytes_65536,objects.fresh_buffer.*",
                "objects.live_buffers_*"},
    .method_version = 1,
    .parameters = parameters,
    .probe = PROBE_LIVE,
    .deferred = "objects.live", /* A driver's pools stay as large as they have been. */
    .estimate = estimate,
    .declare = declare_results,
};
