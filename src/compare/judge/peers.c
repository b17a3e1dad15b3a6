#include <math.h>

#include "base/quantile.h"
#include "base/string.h"
#include "compare/judge/judge.h"

/* The scheduler adds the same time to each round trip, so only those of a like length move by a
 * like ratio. */
#define LIKE_RATIO 1.25
enum { FEWEST_PEERS = 3 };

static bool is_scheduled_time(const struct result *kind)
{
    return kind->clock == ON_HOST_CLOCK && kind->unit == UNIT_NS && !result_is_slope(kind) &&
           !kind->confined;
}

static bool is_peer(const struct result *figure, const struct result *of)
{
    return figure != of && result_is_usable(figure) && is_scheduled_time(figure) &&
           string_equal(figure->experiment, of->experiment) &&
           fabs(log(figure->median / of->median)) < log(LIKE_RATIO);
}

static struct strings find_peers(struct arena *scratch, const struct run *run, const char *id)
{
    const struct result *own = results_find(&run->device->results, id);
    struct strings ids = {0};
    FOR_EACH (const struct result, figure, &run->device->results)
        if (is_peer(figure, own))
            LIST_PUSH(scratch, &ids, figure->id);
    return ids;
}

/* By process. Empty if the run lacks one of them. */
static struct numbers median_of_peers(struct arena *scratch, const struct run *run,
                                      const struct strings *ids)
{
    struct number_lists peers = {0};
    size_t processes = SIZE_MAX;
    FOR_EACH (const char *, id, ids) {
        const struct result *peer = results_find(&run->device->results, *id);
        if (!peer || !result_is_usable(peer))
            return (struct numbers){0};
        LIST_PUSH(scratch, &peers, peer->process_medians);
        processes = at_most(processes, peer->process_medians.count);
    }

    struct numbers medians = {0};
    for (size_t process = 0; process < processes && !scratch->failed; process++) {
        struct numbers values = {0};
        FOR_EACH (const struct numbers, peer, &peers)
            LIST_PUSH(scratch, &values, peer->items[process]);
        LIST_PUSH(scratch, &medians, numbers_median(scratch, &values));
    }
    return medians;
}

static bool replace_controls(struct arena *scratch, struct series *series,
                             const struct strings *ids)
{
    series->controls = (struct number_lists){0};
    FOR_EACH (const struct run, run, &series->runs) {
        const struct numbers medians = median_of_peers(scratch, run, ids);
        if (numbers_known(&medians) == 0)
            return false;
        LIST_PUSH(scratch, &series->controls, medians);
    }
    return !scratch->failed;
}

bool peers_use_as_controls(struct arena *scratch, struct evidence *evidence)
{
    if (evidence->statistic != STATISTIC_MEDIAN || !is_scheduled_time(evidence->kind) ||
        string_equal(evidence->base.runs.items[0].device->identity.type, "gpu") ||
        device_is_trace(evidence->base.runs.items[0].device))
        return false;

    /* Where it is faster it has not left its peers. That also lets the sides be swapped. */
    const double base = numbers_median(scratch, &evidence->base.figures);
    const double new = numbers_median(scratch, &evidence->new.figures);
    const struct runs *faster = base <= new ? &evidence->base.runs : &evidence->new.runs;
    const struct run *latest = &faster->items[faster->count - 1];

    const struct strings ids = find_peers(scratch, latest, evidence->kind->id);
    return ids.count >= FEWEST_PEERS && replace_controls(scratch, &evidence->base, &ids) &&
           replace_controls(scratch, &evidence->new, &ids);
}
