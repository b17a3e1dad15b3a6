/* Ranks the variants of one device, by the statistics of pairs. */
#include <math.h>

#include "base/quantile.h"
#include "base/string.h"
#include "compare/internal.h"

/* The chances of a false difference, 1% in all: in the result that decides, from the reference and
 * between the other variants; and in all other results. */
#define REFERENCE_ERROR_RATE 0.005
#define BETWEEN_ERROR_RATE 0.0025
#define ELSEWHERE_ERROR_RATE 0.0025

/* So far out in its tail, Student's t for a trimmed mean of ten is too bold, by about twice. */
#define TAIL_CAUTION 4

/* One result under every variant. */
struct ranker {
    struct arena *arena;
    const struct scanned_runs *scanned;
    const char *id;
    size_t other_results; /* Zero if this one decides. */
    size_t reference;
    struct numbers usual_variances; /* Of each variant's pairs. */
};

static const struct result *usable_figure(const struct ranker *ranker, size_t variant)
{
    const struct result *figure =
        results_find(&ranker->scanned->runs[variant].device->results, ranker->id);
    return figure && result_is_usable(figure) ? figure : NULL;
}

/* Bonferroni's share for one direction of one pair. */
static double alpha_of(const struct ranker *ranker, size_t base)
{
    const double others = (double)ranker->scanned->variants.count - 1;
    double alpha = BETWEEN_ERROR_RATE / fmax(1, others * (others - 1));
    if (ranker->other_results > 0)
        alpha = ELSEWHERE_ERROR_RATE / (others * (others + 1) * (double)ranker->other_results);
    else if (base == ranker->reference)
        alpha = REFERENCE_ERROR_RATE / (2 * others);
    return alpha / (TAIL_CAUTION * (double)ranker->scanned->devices);
}

static struct estimate estimate_between(struct arena *scratch, const struct result *base,
                                        const struct result *new)
{
    struct numbers base_values = {0};
    struct numbers new_values = {0};
    for (size_t round = 0; round < at_most(base->process_medians.count, new->process_medians.count);
         round++) {
        if (!isnan(base->process_medians.items[round] + new->process_medians.items[round])) {
            LIST_PUSH(scratch, &base_values, base->process_medians.items[round]);
            LIST_PUSH(scratch, &new_values, new->process_medians.items[round]);
        }
    }
    return (struct estimate){shift_paired(scratch, &base_values, &new_values), base_values.count};
}

/* Among many pairs a few have far too small a variance by luck, above all where processes fall
 * into two modes. So none is taken to be less noisy than is usual for its two variants. */
static double usual_variance(const struct ranker *ranker, size_t variant)
{
    struct arena scratch = {0};
    struct numbers variances = {0};
    for (size_t rival = 0; rival < ranker->scanned->variants.count; rival++) {
        if (rival == variant || !usable_figure(ranker, rival) || !usable_figure(ranker, variant))
            continue;

        const struct shift shift =
            estimate_between(&scratch, usable_figure(ranker, variant), usable_figure(ranker, rival))
                .shift;
        if (shift.scale == LOG_SCALE)
            LIST_PUSH(&scratch, &variances, shift.variance);
    }

    const double usual = numbers_median(&scratch, &variances);
    arena_release_scratch(&scratch, ranker->arena);
    return usual;
}

static struct compared_result describe(const struct result *base, const struct result *new)
{
    struct compared_result change = compared_result_of(base, STATISTIC_MEDIAN);
    change.base = base->median;
    if (new)
        change.new = new->median;
    return change;
}

static struct compared_result compare_variants(const struct ranker *ranker, size_t base, size_t new)
{
    const struct result *before = usable_figure(ranker, base);
    const struct result *after = usable_figure(ranker, new);
    const struct run *runs = ranker->scanned->runs;
    struct arena scratch = {0};

    struct hypothesis_test test = {
        .estimate = estimate_between(&scratch, before, after),
        .threshold = ranker->scanned->threshold,
        .floor = clock_floor(runs[base].device, runs[new].device, before),
        .alpha = alpha_of(ranker, base),
        .analyses = MOST_ANALYSES,
    };

    if (test.estimate.shift.scale == LOG_SCALE && base != new)
        shift_raise_variance(&test.estimate.shift, fmax(ranker->usual_variances.items[base],
                                                        ranker->usual_variances.items[new]));

    /* Each variant calibrates the delay kernel itself. */
    const double calibration =
        log(runs[new].device->delay.actual_ns / runs[base].device->delay.actual_ns);
    if (result_rests_on_delay(runs[base].device, before) && isfinite(calibration))
        test.estimate.calibration = calibration;

    struct compared_result change = describe(before, after);
    change.decisive = ranker->other_results == 0;
    judge(&test, &change);
    arena_release_scratch(&scratch, ranker->arena);
    return change;
}

static struct compared_result explain_absence(const struct ranker *ranker, size_t variant)
{
    const struct run *run = &ranker->scanned->runs[variant];
    const struct result *figure = results_find(&run->device->results, ranker->id);
    struct compared_result change = describe(usable_figure(ranker, ranker->reference), NULL);

    change.reason = string_or(run->device->reason, "it has no such result");
    if (figure && !run->device->reason)
        change.reason = result_why_unusable(ranker->arena, figure, "here");
    if (run->device->status != DEVICE_OK)
        change.verdict = VERDICT_FAILED;
    return change;
}

/* The reference is the base of its pairs, so that each pair has one test. */
static enum verdict verdict_against(const struct ranker *ranker, size_t variant, size_t rival)
{
    if (variant != ranker->reference)
        return compare_variants(ranker, rival, variant).verdict;

    const enum verdict reverse = compare_variants(ranker, variant, rival).verdict;
    if (reverse == VERDICT_IMPROVED)
        return VERDICT_REGRESSED;
    return reverse == VERDICT_REGRESSED ? VERDICT_IMPROVED : reverse;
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

    row.change = compare_variants(ranker, ranker->reference, position);
    row.rank = 1;
    for (size_t rival = 0; rival < variants->count; rival++)
        if (rival != position && usable_figure(ranker, rival))
            row.rank += verdict_against(ranker, position, rival) == VERDICT_REGRESSED;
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
        if (row->change.verdict == VERDICT_INCONCLUSIVE ||
            verdict_against(ranker, row->position, rows->items[0].position) == VERDICT_INCONCLUSIVE)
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
        return "CPU while waiting, of a core";
    return string_equal(id, "waiting.finish.late") ? "Waking after a long kernel" : NULL;
}

static void add_ranking(struct ranker ranker, struct rankings *rankings)
{
    const size_t count = ranker.scanned->variants.count;
    while (ranker.reference < count && !usable_figure(&ranker, ranker.reference))
        ranker.reference++;
    if (ranker.reference == count)
        return;

    for (size_t variant = 0; variant < count; variant++)
        LIST_PUSH(ranker.arena, &ranker.usual_variances, usual_variance(&ranker, variant));
    if (ranker.arena->failed)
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
    FOR_EACH (const char *, id, ids) {
        const size_t other_results = rankings.count == 0 ? 0 : ids->count - 1;
        add_ranking((struct ranker){arena, scanned, *id, other_results}, &rankings);
    }
    return rankings;
}
