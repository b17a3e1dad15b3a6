/* `arguments` asks what a kernel's buffers and by-value arguments add to its launch. */
#include <math.h>

#include "base/quantile.h"
#include "experiments/spec.h"

#define MOST_BYTES 0x1p16

static const struct parameter parameters[] = {
    {"arguments.buffers", "1,4,16,64", "numbers of buffers", TYPE_COUNTS, USE_SELECTS, 1, 128},
    {"arguments.bytes", "16,256,1KiB,4KiB", "sizes of arguments, besides the device's limit",
     TYPE_SIZES, USE_SELECTS, 16, MOST_BYTES},
    {"arguments.samples", "100", "launches of each kind", SAMPLE_COUNT},
    {0},
};

static bool has_item(const struct number_set *set, double item)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i] == item)
            return true;
    return false;
}

/* Gives the sizes of arguments.bytes and the device's limit, in ascending order. */
static struct number_set sizes_of(const struct job *job)
{
    struct number_set sizes = parameter_items(&job->values, "arguments.bytes");
    const size_t limit = job->device.capabilities.max_argument_bytes;
    const double largest = fmin((double)(limit - limit % POINTER_BYTES), MOST_BYTES);

    if (largest > POINTER_BYTES && !has_item(&sizes, largest) && sizes.count < MAX_LIST_ITEMS)
        sizes.items[sizes.count++] = largest;
    sort_ascending(sizes.items, sizes.count);
    return sizes;
}

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const double kinds = 3 + (double)parameter_length(values, "arguments.buffers") +
                         (double)parameter_length(values, "arguments.bytes");
    const double samples = properties_number(values, "arguments.samples");
    return (struct cost){kinds * (samples + WARM_UP_LAUNCHES) * speed->launch_ns, kinds * samples};
}

static void declare_point(const struct declaring *out, struct declaration point, double bytes)
{
    const size_t limit = out->job->device.capabilities.max_argument_bytes;
    point.id = FORMAT(out, "%s_%zu", point.series, (size_t)point.x);
    point.status = bytes > (double)limit ? RESULT_UNSUPPORTED : RESULT_OK;
    point.reason = FORMAT(out, "the device takes %zu bytes of arguments", limit);
    declare(out, point);
}

static void declare_buffers(const struct declaring *out, double count)
{
    const struct declaration point = {
        .label = counted(out, count, "buffer"),
        .description = "A launch and clFinish of a kernel with so many buffers, set beforehand",
        .series = "arguments.buffers",
        .x = count,
        .x_unit = "buffers",
    };
    declare_point(out, point, count * POINTER_BYTES);
}

/* The result at the device's limit is only info. When a new driver raises the limit, that result
 * disappears, and this must not fail a comparison. */
static void declare_bytes(const struct declaring *out, double bytes)
{
    const struct number_set asked = parameter_items(out->values, "arguments.bytes");
    const struct declaration point = {
        .label = FORMAT(out, "%s by value", number_size(bytes).text),
        .description = "The same with so many bytes of arguments: one buffer, and a struct",
        .role = has_item(&asked, bytes) ? ROLE_SECONDARY : ROLE_INFO,
        .series = "arguments.bytes",
        .x = bytes,
        .x_unit = "bytes",
    };
    declare_point(out, point, bytes);
}

static void declare_results(const struct declaring *out)
{
    const struct number_set counts = parameter_items(out->values, "arguments.buffers");
    for (size_t i = 0; i < counts.count; i++)
        declare_buffers(out, counts.items[i]);

    const struct number_set sizes = sizes_of(out->job);
    for (size_t i = 0; i < sizes.count; i++)
        declare_bytes(out, sizes.items[i]);

    DECLARE(out, "arguments.set_each_time", "16 buffers, set each time",
            "Setting 16 buffers to other values, a launch and clFinish");
    DECLARE(out, "arguments.two_kernels", "two kernels in turn",
            "A launch and clFinish, of two kernels of one buffer in turn");
}

static void weigh(const struct finder *finder, const char *series, const char *advice)
{
    const struct rise ends = ends_of(finder, series);
    if (!ends.first)
        return;

    struct siblings amounts = {
        "argument_cost",
        "A launch",
        {{ends.last->id, say(finder, "with %s", ends.last->label)},
         {ends.first->id, say(finder, "with %s", ends.first->label), advice}},
        .ratio = 2,
        .margin_ns = 10 * NS_PER_US,
        .share = 0.1,
    };
    if (find_worst_way(finder, &amounts))
        return;

    /* Where every launch includes a slow wake-up, even a large cost stays below that ratio. */
    amounts.ratio = 1.5;
    amounts.margin_ns = 40 * NS_PER_US;
    find_worst_way(finder, &amounts);
}

static void find(const struct finder *finder)
{
    weigh(finder, "arguments.buffers", "Join buffers that go together, and pass offsets");
    weigh(finder, "arguments.bytes", "Keep large constants in a buffer");
}

const struct experiment_spec arguments_spec = {
    .name = "arguments",
    .question = "Do arguments make a launch dearer?",
    .answers = {"arguments.buffers_1", "arguments.buffers_*"},
    .method_version = 1,
    .parameters = parameters,
    .estimate = estimate,
    .declare = declare_results,
    .find = find,
};
