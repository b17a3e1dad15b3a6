#include "experiments/arguments/arguments.h"

#include <math.h>

#include "base/number.h"
#include "base/quantile.h"

#define MOST_BYTES 0x1p16

static const struct parameter parameters[] = {
    {"arguments.buffers", "1,4,16,64", "numbers of buffers", TYPE_COUNTS, USE_SELECTS, 1, 128},
    {"arguments.bytes", "16,256,1KiB,4KiB", "sizes of arguments, besides the device's limit",
     TYPE_SIZES, USE_SELECTS, 16, MOST_BYTES},
    {"arguments.samples", "100", "launches of each kind", TYPE_COUNT, USE_SAMPLES, 1, MOST_SAMPLES},
    {0},
};

static bool has_item(const struct number_set *set, double item)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i] == item)
            return true;
    return false;
}

struct number_set arguments_sizes(const struct job *job)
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

static struct declaration within_limit(const struct declaring *out, struct declaration declaration,
                                       double bytes)
{
    const size_t limit = out->job->device.capabilities.max_argument_bytes;
    if (bytes > (double)limit)
        declaration.status = RESULT_UNSUPPORTED;

    declaration.reason = arena_format(out->arena, "the device takes %zu bytes of arguments", limit);
    return declaration;
}

static void declare_buffers(const struct declaring *out, double count)
{
    const struct declaration point = {
        .label = arena_format(out->arena, "%zu buffer%s", (size_t)count, count == 1 ? "" : "s"),
        .description = "A launch and clFinish of a kernel with so many buffers, set beforehand",
        .series = "arguments.buffers",
        .x = count,
        .x_unit = "buffers",
    };
    declare(out, within_limit(out, point, count * POINTER_BYTES), "arguments.buffers_%zu",
            (size_t)count);
}

/* A driver that raises its limit has not lost the old one's result, so that is only info. */
static void declare_bytes(const struct declaring *out, double bytes)
{
    const struct number_set asked = parameter_items(out->values, "arguments.bytes");
    const struct declaration point = {
        .label = arena_format(out->arena, "%s by value", number_size(bytes).text),
        .description = "The same with so many bytes of arguments: one buffer, and a struct",
        .role = has_item(&asked, bytes) ? ROLE_SECONDARY : ROLE_INFO,
        .series = "arguments.bytes",
        .x = bytes,
        .x_unit = "bytes",
    };
    declare(out, within_limit(out, point, bytes), "arguments.bytes_%zu", (size_t)bytes);
}

static void declare_results(const struct declaring *out)
{
    const struct number_set counts = parameter_items(out->values, "arguments.buffers");
    for (size_t i = 0; i < counts.count; i++)
        declare_buffers(out, counts.items[i]);

    const struct number_set sizes = arguments_sizes(out->job);
    for (size_t i = 0; i < sizes.count; i++)
        declare_bytes(out, sizes.items[i]);

    declare(out,
            (struct declaration){"16 buffers, set each time",
                                 "Setting 16 buffers to other values, a launch and clFinish"},
            "arguments.set_each_time");
    declare(out,
            (struct declaration){"two kernels in turn",
                                 "A launch and clFinish, of two kernels of one buffer in turn"},
            "arguments.two_kernels");
}

const struct experiment_spec arguments_spec = {
    .name = "arguments",
    .question = "Do arguments make a launch dearer?",
    .answers = {"arguments.buffers_1", "arguments.buffers_*"},
    .method_version = 1,
    .parameters = parameters,
    .estimate = estimate,
    .declare = declare_results,
};
