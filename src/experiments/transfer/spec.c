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

#define PAGEABLE_RATIO 1.5
#define PAGEABLE_NS (20 * NS_PER_US)
#define WORTH_PINNING_NS (5 * NS_PER_US)

struct pinning {
    const char *kind;
    const struct result *pageable; /* Both at the largest size. */
    const struct result *pinned;
    double pays_from_bytes; /* It helped at this size and at all larger ones; else 0. */
    double gain_ns;         /* At the largest size; 0 unless it is worth telling. */
};

static bool pays(const struct result *pageable, const struct result *pinned)
{
    return pinned && helped(pageable->median, pinned->median) &&
           pageable->median - pinned->median >= WORTH_PINNING_NS;
}

/* The sizes are in ascending order. */
static struct pinning weigh_pinning(const struct finder *finder, const char *kind)
{
    struct pinning pinning = {kind};
    const char *series = say(finder, "transfer.%s", kind);

    FOR_EACH (const struct result, point, &finder->device->results) {
        if (!is_in_series(point, series))
            continue;

        pinning.pageable = point;
        pinning.pinned =
            result_of(finder, say(finder, "%s_pinned.bytes_%zu", series, (size_t)point->x));
        if (!pays(point, pinning.pinned))
            pinning.pays_from_bytes = 0;
        else if (pinning.pays_from_bytes == 0)
            pinning.pays_from_bytes = point->x;
    }

    if (pinning.pinned &&
        exceeds_steadily(pinning.pageable, pinning.pinned, PAGEABLE_RATIO, PAGEABLE_NS))
        pinning.gain_ns = pinning.pageable->median - pinning.pinned->median;
    return pinning;
}

static void find(const struct finder *finder)
{
    const struct pinning reads = weigh_pinning(finder, "read");
    const struct pinning writes = weigh_pinning(finder, "write");
    const struct pinning *best = writes.gain_ns > reads.gain_ns ? &writes : &reads;
    if (!best->pinned || best->gain_ns == 0)
        return;

    const struct result *pageable = best->pageable;
    const struct finding finding = {
        .id = "pageable_transfers",
        .summary = say(finder,
                       "A %s of %s takes %s times as long with ordinary memory as with "
                       "pinned.",
                       best->kind, number_size(pageable->x).text,
                       TIMES(pageable->median / best->pinned->median)),
        .advice = say(finder,
                      "From %s on, use a mapped CL_MEM_ALLOC_HOST_PTR buffer as the host's "
                      "memory: %s here.",
                      number_size(best->pays_from_bytes).text,
                      change_text(finder, pageable->median, best->pinned->median)),
        /* One launch in ten is assumed to come with such a transfer. */
        .time_lost_ns = RANKING_LAUNCHES / 10 * best->gain_ns,
    };
    add_finding(finder, finding, say(finder, "%s,%s", pageable->id, best->pinned->id));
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
