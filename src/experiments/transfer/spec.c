#include "experiments/spec.h"
#include "base/number.h"

static const struct parameter parameters[] = {
    {"transfer.bytes", "8,4KiB,64KiB,1MiB", "the sizes", TYPE_SIZES, USE_SELECTS, 8, 0x1p28},
    {"transfer.samples", "20", "transfers of each kind and size", TYPE_COUNT, USE_SAMPLES, 1,
     MOST_SAMPLES},
    {0},
};

static const struct {
    const char *name;
    const char *label;
    const char *description;
    enum wait_way wait;
} kinds[] = {
    {"write", "write", "A blocking write from ordinary memory, and clFinish"},
    {"write_pinned", "pinned write", "A blocking write from pinned memory, and clFinish"},
    {"read", "read", "A blocking read into ordinary memory", WAIT_OTHER},
    {"read_pinned", "pinned read", "A blocking read into pinned memory", WAIT_OTHER},
    {"map", "map", "A blocking map for reading and writing, the unmap, and clFinish"},
    {"copy", "copy", "A copy from one buffer to another, and clFinish"},
    {"fill", "fill", "A fill with one word, and clFinish"},
};

static struct cost estimate(const struct properties *values, const struct speed_profile *speed)
{
    const struct number_set sizes = parameter_items(values, "transfer.bytes");
    const double samples = properties_number(values, "transfer.samples");
    const size_t kind_count = COUNT_OF(kinds);
    const double transfers = (double)kind_count * (samples + 2 * WARM_UP_LAUNCHES);

    struct cost cost = {0, (double)(kind_count * sizes.count) * samples};
    for (size_t i = 0; i < sizes.count; i++)
        cost.time_ns += transfers * (speed->launch_ns + sizes.items[i] * speed->transfer_byte_ns);
    return cost;
}

static void declare_results(const struct declaring *out)
{
    const struct number_set sizes = parameter_items(out->values, "transfer.bytes");
    const double most_bytes = (double)out->job->device.capabilities.max_buffer_bytes;

    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        for (size_t i = 0; i < sizes.count; i++) {
            const struct declaration point = {
                .label = arena_format(out->arena, "%s, %s", kinds[kind].label,
                                      number_size(sizes.items[i]).text),
                .description = kinds[kind].description,
                .wait = kinds[kind].wait,
                .series = arena_format(out->arena, "transfer.%s", kinds[kind].name),
                .x = sizes.items[i],
                .x_unit = "bytes",
                .status = sizes.items[i] > most_bytes ? RESULT_UNSUPPORTED : RESULT_OK,
                .reason = "it is more than the device's largest buffer",
            };
            declare(out, point, "%s.bytes_%zu", point.series, (size_t)point.x);
        }
    }
}

const struct experiment_spec transfer_spec = {
    .name = "transfer",
    .question = "What does a copy cost before its size matters?",
    .answers = {"transfer.write.bytes_8,transfer.write.*", "transfer.read.bytes_8,transfer.read.*"},
    .method_version = 1,
    .parameters = parameters,
    .probe = PROBE_THROUGHPUT,
    .estimate = estimate,
    .declare = declare_results,
};
