/* `objects` asks what new kernels, queues and buffers cost, and whether live ones slow a launch. */
#include "experiments/spec.h"

/* No driver is known to run out of objects below this count, so it needs no worker to try it. */
#define SAFE_COUNT 1000
/* Making an object is taken to cost this share of a launch. */
#define OBJECT_COST 0.25
#define LONGEST_MAKING_NS NS_PER_S

static const struct parameter parameters[] = {
    {"objects.bytes", "64KiB,16MiB", "sizes of fresh buffers", TYPE_SIZES, USE_SELECTS, 8, 0x1p30},
    {"objects.live", "10,1000,10000", "numbers of live buffers and events", TYPE_COUNTS,
     USE_SELECTS, 1, 1e6},
    {"objects.samples", "20", "samples of each result", SAMPLE_COUNT},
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

static void declare_live(const struct declaring *out, const char *kind, double count)
{
    const char *probe = FORMAT(out, PROBE_LIVE "%s_%zu", kind, (size_t)count);
    const char *exhaustion = properties_text(&out->job->profile.exhausted, probe);
    struct declaration point = {
        .id = FORMAT(out, "objects.%s", probe),
        .label = FORMAT(out, "%zu %s: launch + read", (size_t)count, kind),
        .description = "A launch and a blocking read of one word, with so many objects alive",
        .wait = WAIT_OTHER,
        .series = FORMAT(out, "objects.live_%s", kind),
        .x = count,
        .x_unit = kind,
    };

    if (exhaustion) {
        point.status = RESULT_UNSUPPORTED;
        point.reason = FORMAT(out, "the driver runs out: %s", exhaustion);
    } else if (objects_take_too_long(count, &out->job->profile.speed)) {
        point.status = RESULT_SKIPPED;
        point.reason = "making so many would take too long on this device";
    } else if (count > SAFE_COUNT && !out->job->worker) {
        point.status = RESULT_SKIPPED;
        point.reason = "so many may end the process: use the command line";
    }
    declare(out, point);
}

static void declare_results(const struct declaring *out)
{
    DECLARE(out, "objects.create_kernel", "create a kernel",
            "clCreateKernel, of a program that is built", .wait = WAIT_NONE);
    DECLARE(out, "objects.create_queue", "create a queue", "clCreateCommandQueue",
            .wait = WAIT_NONE);
    DECLARE(out, "objects.fresh_queue", "fresh queue",
            "Creating a queue, its first launch, clFinish, and the release");

    const struct number_set sizes = parameter_items(out->values, "objects.bytes");
    FOR_EACH (const double, bytes, &sizes)
        DECLARE(out, FORMAT(out, "objects.fresh_buffer.bytes_%zu", (size_t)*bytes),
                FORMAT(out, "fresh buffer of %s", number_size(*bytes).text),
                "Creating a buffer, a launch that writes to it, clFinish, and the release",
                .series = "objects.fresh_buffer", .x = *bytes, .x_unit = "bytes");

    const struct number_set counts = parameter_items(out->values, "objects.live");
    for (size_t i = 0; i < counts.count; i++)
        declare_live(out, "buffers", counts.items[i]);
    for (size_t i = 0; i < counts.count; i++)
        declare_live(out, "events", counts.items[i]);
}

static const char *alive(const struct finder *finder, const struct result *point)
{
    return say(finder, "%zu %s alive", (size_t)point->x, point->x_unit);
}

static void weigh(const struct finder *finder, const char *series, const char *advice)
{
    const struct rise ends = ends_of(finder, series);
    if (!ends.first)
        return;

    const struct siblings amounts = {
        "grows_with_objects",
        "A launch with a small read",
        {{ends.last->id, say(finder, "with %s", alive(finder, ends.last))},
         {ends.first->id, say(finder, "with %s", alive(finder, ends.first)), advice}},
        .ratio = 2,
        .margin_ns = 10 * NS_PER_US,
        .share = 1,
    };
    find_worst_way(finder, &amounts);
}

/* Tells of the smallest number of objects at which the driver ran out. */
static void note_exhaustion(const struct finder *finder, const char *series)
{
    FOR_EACH (const struct result, point, &finder->device->results) {
        if (string_equal(point->series, series) && point->status == RESULT_UNSUPPORTED) {
            finder_note(finder, say(finder, "With %s, %s.", alive(finder, point), point->reason));
            return;
        }
    }
}

static void find(const struct finder *finder)
{
    weigh(finder, "objects.live_buffers", "Carve small buffers out of a large one");
    weigh(finder, "objects.live_events", "Release each event once it has served");
    note_exhaustion(finder, "objects.live_buffers");
    note_exhaustion(finder, "objects.live_events");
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
    .find = find,
};
