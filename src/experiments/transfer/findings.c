#include "experiments/findings.h"

#define PAGEABLE_RATIO 1.5
#define PAGEABLE_NS (20 * NS_PER_US)
#define WORTH_PINNING_NS (5 * NS_PER_US)

struct pinning {
    const char *kind;
    const struct result *pageable; /* Both at the largest size. */
    const struct result *pinned;
    double pays_from_bytes; /* It helped at this size and at all larger ones; else 0. */
};

static bool pays(const struct result *pageable, const struct result *pinned)
{
    return pinned && helped(pageable->median, pinned->median) &&
           pageable->median - pinned->median >= WORTH_PINNING_NS;
}

/* The sizes are in ascending order. */
static struct pinning weigh_pinning(const struct inquiry *inquiry, const char *kind)
{
    struct pinning pinning = {kind};
    const char *series = say(inquiry, "transfer.%s", kind);

    FOR_EACH (const struct result, point, &inquiry->device->results) {
        if (!is_in_series(point, series))
            continue;

        pinning.pageable = point;
        pinning.pinned =
            result_of(inquiry, say(inquiry, "%s_pinned.bytes_%zu", series, (size_t)point->x));
        if (!pays(point, pinning.pinned))
            pinning.pays_from_bytes = 0;
        else if (pinning.pays_from_bytes == 0)
            pinning.pays_from_bytes = point->x;
    }
    return pinning;
}

static double gain_ns(const struct pinning *pinning)
{
    if (!exceeds_steadily(pinning->pageable, pinning->pinned, PAGEABLE_RATIO, PAGEABLE_NS))
        return 0;
    return pinning->pageable->median - pinning->pinned->median;
}

void transfer_findings(const struct inquiry *inquiry)
{
    const struct pinning reads = weigh_pinning(inquiry, "read");
    const struct pinning writes = weigh_pinning(inquiry, "write");
    const struct pinning *best = gain_ns(&writes) > gain_ns(&reads) ? &writes : &reads;
    if (gain_ns(best) == 0)
        return;

    const struct result *pageable = best->pageable;
    const struct finding finding = {
        .id = "pageable_transfers",
        .summary = say(inquiry,
                       "A %s of %s takes %s times as long with ordinary memory as with "
                       "pinned.",
                       best->kind, number_size(pageable->x).text,
                       number_fixed(pageable->median / best->pinned->median, 1).text),
        .advice = say(inquiry,
                      "From %s on, use a mapped CL_MEM_ALLOC_HOST_PTR buffer as the host's "
                      "memory: %s here.",
                      number_size(best->pays_from_bytes).text,
                      change_text(inquiry, pageable->median, best->pinned->median)),
        /* One launch in ten is assumed to come with such a transfer. */
        .time_lost_ns = RANKING_LAUNCHES / 10 * gain_ns(best),
    };
    add_finding(inquiry, finding, say(inquiry, "%s,%s", pageable->id, best->pinned->id));
}
