/* `transfer` asks what writes, reads, maps, copies and fills cost, from a few bytes up. */
#include "experiments/spec.h"

static const struct parameter parameters[] = {
    {"transfer.bytes", "8,4KiB,64KiB,1MiB", "the sizes", TYPE_SIZES, USE_SELECTS, 8, 0x1p28},
    {"transfer.samples", "20", "transfers of each kind and size", SAMPLE_COUNT},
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
                .id =
                    FORMAT(out, "transfer.%s.bytes_%zu", kinds[kind].name, (size_t)sizes.items[i]),
                .label = FORMAT(out, "%s, %s", kinds[kind].label, number_size(sizes.items[i]).text),
                .description = kinds[kind].description,
                .wait = kinds[kind].wait,
                .series = FORMAT(out, "transfer.%s", kinds[kind].name),
                .x = sizes.items[i],
                .x_unit = "bytes",
                .status = sizes.items[i] > most_bytes ? RESULT_UNSUPPORTED : RESULT_OK,
                .reason = "it is more than the device's largest buffer",
            };
            declare(out, point);
        }
    }
}

static void weigh_pinning(const struct finder *finder, const char *kind)
{
    const struct siblings memories = {
        "pageable_transfers",
        say(finder, "A %s", kind),
        {{say(finder, "transfer.%s", kind), "with ordinary memory"},
         {say(finder, "transfer.%s_pinned", kind), "with pinned memory",
          "Use a mapped CL_MEM_ALLOC_HOST_PTR buffer as the host's memory"}},
        .ratio = 1.5,
        .margin_ns = 20 * NS_PER_US,
        .share = 0.1,
        .are_sized = true,
    };
    find_worst_way(finder, &memories);
}

/* Each pair holds one way round only: the first moves little more data than the second, and may
 * move none, so a sound driver can make it faster by any factor. */
static const struct siblings kinds_of_transfer[] = {
    {"slow_transfer",
     "Setting a buffer",
     {{"transfer.fill", "with a fill"},
      {"transfer.copy", "with a copy", "Copy from a buffer that holds the pattern"}},
     .margin_ns = 100 * NS_PER_US,
     .are_sized = true,
     ALIKE_WHEN_SOUND},
    {"slow_transfer",
     "Setting a buffer",
     {{"transfer.copy", "with a copy"},
      {"transfer.write_pinned", "with a write", "Write from pinned memory in place of a copy"}},
     .margin_ns = 100 * NS_PER_US,
     .are_sized = true,
     ALIKE_WHEN_SOUND},
    {"slow_transfer",
     "Reading a buffer",
     {{"transfer.map", "with a map"},
      {"transfer.read", "with a read", "Use clEnqueueReadBuffer in place of a map"}},
     .margin_ns = 100 * NS_PER_US,
     .are_sized = true,
     ALIKE_WHEN_SOUND},
};

static void find(const struct finder *finder)
{
    weigh_pinning(finder, "read");
    weigh_pinning(finder, "write");
    for (size_t i = 0; i < COUNT_OF(kinds_of_transfer); i++)
        find_worst_way(finder, &kinds_of_transfer[i]);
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
    .find = find,
};
