/* Ranks the variants of one device, by the statistics of pairs. */
#include <math.h>

#include "base/quantile.h"
#include "base/string.h"
#include "compare/internal.h"

/* One result under every variant. */
struct ranker {
    struct arena *arena;
    const struct scanned_runs *scanned;
    const char *id;
    bool decides;
    size_t reference;
};

static const struct result *usable_figure(const struct ranker *ranker, size_t variant)
{
    const struct result *figure =
        results_find(&ranker->scanned->runs[variant].device->results, ranker->id);
    return result_is_usable(figure) ? figure : NULL;
}

static struct compared_result compare_variants(const struct ranker *ranker, size_t base, size_t new)
{
    const struct scanned_runs *scanned = ranker->scanned;
    struct run runs[] = {scanned->runs[base], scanned->runs[new]};
    const struct criteria criteria = criteria_among(runs[0].device, scanned->threshold,
                                                    scanned->variants.count, scanned->devices);

    struct compared_result change =
        compared_result_of(usable_figure(ranker, base), STATISTIC_MEDIAN);
    change.decisive = ranker->decides;
    judge_runs(ranker->arena, &(struct runs){&runs[0], 1}, &(struct runs){&runs[1], 1}, &criteria,
               &change);
    return change;
}

/* The reference is the same as itself, without any doubt. */
static struct compared_result describe_reference(const struct ranker *ranker)
{
    const struct result *figure = usable_figure(ranker, ranker->reference);
    struct compared_result change = compared_result_of(figure, STATISTIC_MEDIAN);
    change.decisive = ranker->decides;
    change.base = change.new = figure->median;

    const struct numbers *medians = &figure->process_medians;
    const struct estimate nothing = {shift_paired(ranker->arena, medians, medians),
                                     numbers_known(medians)};
    judge(&(struct hypothesis_test){nothing, ranker->scanned->threshold, .analyses = 1}, &change);
    return change;
}

static struct compared_result explain_absence(const struct ranker *ranker, size_t variant)
{
    const struct run *run = &ranker->scanned->runs[variant];
    const struct result *figure = results_find(&run->device->results, ranker->id);
    const struct result *reference = usable_figure(ranker, ranker->reference);
    struct compared_result change = compared_result_of(reference, STATISTIC_MEDIAN);
    change.base = reference->median;

    change.reason = string_or(run->device->reason, "it has no such result");
    if (figure && !run->device->reason)
        change.reason = result_why_unusable(ranker->arena, figure, "here");
    if (run->device->status != DEVICE_OK)
        change.verdict = VERDICT_FAILED;
    return change;
}

static struct ranked_variant rank_variant(const struct ranker *ranker, size_t position)
{
    const struct ranked_variants *variants = &ranker->scanned->variants;
    struct ranked_variant row = variants->items[position];
    row.is_reference = position == ranker->reference;
    row.position = position;
    if (!usable_figure(ranker, position)) {
        row.change = explain_absence(ranker, position);
        return row;
    }

    row.change = row.is_reference ? describe_reference(ranker)
                                  : compare_variants(ranker, ranker->reference, position);
    row.rank = 1;
    for (size_t rival = 0; rival < variants->count; rival++)
        if (rival != position && usable_figure(ranker, rival))
            row.rank += compare_variants(ranker, rival, position).verdict == VERDICT_REGRESSED;
    return row;
}

/* A ratio where there is one, and else the same in terms of the difference. */
static double standing(const struct compared_result *change)
{
    if (isnan(change->judged_ratio))
        return 1 + change->delta / fmax(fabs(change->base), change->floor);
    return change->judged_ratio;
}

static int compare_rows(const void *left_row, const void *right_row)
{
    const struct ranked_variant *left = left_row;
    const struct ranked_variant *right = right_row;
    if (left->rank != right->rank)
        return left->rank - 1 < right->rank - 1 ? -1 : 1; /* Those of rank 0 come last. */

    const double lead = standing(&left->change) - standing(&right->change);
    if (lead < 0 || lead > 0)
        return lead < 0 ? -1 : 1;
    return left->position < right->position ? -1 : 1;
}

static bool is_settled(const struct ranker *ranker, const struct ranked_variants *rows)
{
    FOR_EACH (const struct ranked_variant, row, rows) {
        if (row->rank == 0)
            continue;

        const size_t best = rows->items[0].position;
        if (row->change.verdict == VERDICT_INCONCLUSIVE ||
            (row->position != best &&
             compare_variants(ranker, best, row->position).verdict == VERDICT_INCONCLUSIVE))
            return false;
    }
    return true;
}

/* A setting that speeds up one launch often pays for it in these. */
static const char *cost_name(const char *id)
{
    if (string_equal(id, "sync.once"))
        return "Throughput, as the time per launch";
    if (string_equal(id, "waiting.finish.cpu_share"))
        return "CPU use while waiting";
    return string_equal(id, "waiting.finish.late") ? "Waking after a long kernel" : NULL;
}

static void add_ranking(struct ranker ranker, struct rankings *rankings)
{
    const size_t count = ranker.scanned->variants.count;
    while (ranker.reference < count && !usable_figure(&ranker, ranker.reference))
        ranker.reference++;
    if (ranker.reference == count)
        return;

    const struct result *reference = usable_figure(&ranker, ranker.reference);
    struct ranking ranking = {ranker.id, string_or(reference->label, ranker.id),
                              numbers_known(&reference->process_medians),
                              ranker.scanned->threshold};
    for (size_t position = 0; position < count; position++)
        LIST_PUSH(ranker.arena, &ranking.variants, rank_variant(&ranker, position));

    LIST_SORT(&ranking.variants, compare_rows);
    ranking.settled = is_settled(&ranker, &ranking.variants);
    ranking.cost = cost_name(ranker.id);
    LIST_PUSH(ranker.arena, rankings, ranking);
}

struct rankings variants_rank(struct arena *arena, const struct scanned_runs *scanned,
                              const struct strings *ids)
{
    struct rankings rankings = {0};
    FOR_EACH (const char *, id, ids)
        add_ranking((struct ranker){arena, scanned, *id, rankings.count == 0}, &rankings);
    return rankings;
}
