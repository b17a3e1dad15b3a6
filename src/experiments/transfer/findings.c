#include "experiments/findings.h"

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

void transfer_findings(const struct finder *finder)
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
                       number_fixed(pageable->median / best->pinned->median, 1).text),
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
