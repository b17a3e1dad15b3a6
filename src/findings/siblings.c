/* The one rule for ways of doing one thing: it names a way that is steadily far worse than the
 * best, and advises the best. */
#include "findings/findings.h"

#include <math.h>

/* A remedy is said to pay at a size where it saves a tenth, and so much. */
#define WORTHWHILE_NS (5 * NS_PER_US)

struct timed_way {
    const struct way *way;
    const struct result *result;
};

/* A way that is far worse than the best, or than the same call elsewhere, or both. */
struct loser {
    struct timed_way slow;
    struct timed_way best;          /* Empty unless it is far better. */
    const struct result *elsewhere; /* NULL unless it is far better. */
    double loss_ns;
};

/* The size is NaN unless the siblings are sized. A gap that includes waiting for a late host says
 * nothing about the way. */
static const struct result *result_of_way(const struct finder *finder, const struct way *way,
                                          double size)
{
    const struct result *found = isnan(size) ? result_of(finder, way->id) : NULL;
    FOR_EACH (const struct result, point, &finder->device->results)
        if (point->x == size && is_in_series(point, way->id))
            found = point;
    return found && !result_host_was_late(found) ? found : NULL;
}

static struct timed_way best_way(const struct finder *finder, const struct siblings *siblings,
                                 double size)
{
    struct timed_way best = {0};
    for (const struct way *way = siblings->ways; way->id; way++) {
        const struct result *result = result_of_way(finder, way, size);
        if (result && way->advice && (!best.result || helped(best.result->median, result->median)))
            best = (struct timed_way){way, result};
    }
    return best;
}

/* The loss is zero unless the way loses. */
static struct loser weigh(const struct finder *finder, const struct siblings *siblings,
                          struct timed_way own, double size)
{
    struct loser loser = {own};
    const struct result *elsewhere =
        own.way->elsewhere ? result_of(finder, own.way->elsewhere) : NULL;
    if (elsewhere &&
        exceeds_steadily(own.result, elsewhere, siblings->ratio, siblings->margin_ns)) {
        loser.elsewhere = elsewhere;
        loser.loss_ns = own.result->median - elsewhere->median;
    }

    const struct timed_way best = best_way(finder, siblings, size);
    if (best.result &&
        exceeds_steadily(own.result, best.result, siblings->ratio, siblings->margin_ns)) {
        loser.best = best;
        loser.loss_ns = own.result->median - best.result->median;
    }
    return loser;
}

static struct loser worst_way(const struct finder *finder, const struct siblings *siblings)
{
    struct loser worst = {0};
    for (const struct way *way = siblings->ways; way->id; way++) {
        FOR_EACH (const struct result, result, &finder->device->results) {
            const double size = siblings->are_sized ? result->x : (double)NAN;
            const char *id = siblings->are_sized ? result->series : result->id;
            if (!string_equal(id, way->id) || result != result_of_way(finder, way, size))
                continue;

            const struct timed_way own = {way, result};
            const struct loser loser = weigh(finder, siblings, own, size);
            if (loser.loss_ns > worst.loss_ns)
                worst = loser;
        }
    }
    return worst;
}

/* The smallest size from which the best way pays, up to that of the loser. Sizes ascend. */
static double pays_from(const struct finder *finder, const struct loser *loser)
{
    double from = loser->slow.result->x;
    for (const struct result *point = loser->slow.result;
         point-- > finder->device->results.items;) {
        if (!is_in_series(point, loser->slow.way->id))
            continue;

        const struct result *best = result_of_way(finder, loser->best.way, point->x);
        if (!best || !helped(point->median, best->median) ||
            point->median - best->median < WORTHWHILE_NS)
            break;
        from = point->x;
    }
    return from;
}

static const char *describe(const struct finder *finder, const struct siblings *siblings,
                            const struct loser *loser)
{
    const struct result *slow = loser->slow.result;
    const char *what = siblings->what;
    if (siblings->are_sized)
        what = say(finder, "%s of %s", what, number_size(slow->x).text);

    const char *against = "";
    if (loser->best.result)
        against = say(finder, ", against %s %s", DURATION(loser->best.result->median),
                      loser->best.way->how);

    const char *elsewhere = NULL;
    if (loser->elsewhere)
        elsewhere = say(finder, "The same call takes %s in %s.", DURATION(loser->elsewhere->median),
                        loser->elsewhere->id);

    const char *fact = say(finder, "%s takes %s %s%s.", what, DURATION(slow->median),
                           loser->slow.way->how, against);
    return JOIN_KNOWN(finder->arena, " ", fact, elsewhere);
}

static const char *advise(const struct finder *finder, const struct siblings *siblings,
                          const struct loser *loser)
{
    if (!loser->best.result)
        return "No other way did much better here. Send this report to the driver's makers.";

    const char *from = "";
    if (siblings->are_sized)
        from = say(finder, ", from %s on", number_size(pays_from(finder, loser)).text);

    const char *gain = change_text(finder, loser->slow.result->median, loser->best.result->median);
    const char *remedy = say(finder, "%s%s: %s here.", loser->best.way->advice, from, gain);
    return JOIN_KNOWN(finder->arena, " ", remedy, siblings->remark);
}

bool find_worst_way(const struct finder *finder, const struct siblings *siblings)
{
    const struct loser loser = worst_way(finder, siblings);
    if (!loser.slow.result)
        return false;

    struct finding finding = {
        .id = siblings->finding,
        .summary = describe(finder, siblings, &loser),
        .advice = advise(finder, siblings, &loser),
        .time_lost_ns = RANKING_LAUNCHES * siblings->share * loser.loss_ns,
        .fault = siblings->is_fault,
    };
    const struct result *const cited[] = {loser.slow.result, loser.best.result, loser.elsewhere};
    for (size_t i = 0; i < COUNT_OF(cited); i++)
        if (cited[i])
            LIST_PUSH(finder->arena, &finding.evidence, cited[i]->id);

    add_finding(finder, finding, "");
    return true;
}
