/* What `cllatency scan` found: for each device the answer, the ranking, and what to export. */
#include <string.h>

#include "render/views/views.h"

static void say(struct block *parent, enum tone tone, const char *sentence)
{
    doc_add(parent, (struct block){BLOCK_SENTENCE, sentence, tone});
}

static size_t count_of_rank(const struct ranking *ranking, size_t least, size_t most)
{
    size_t count = 0;
    FOR_EACH (const struct ranked_variant, row, &ranking->variants)
        count += row->rank >= least && row->rank <= most;
    return count;
}

static bool has_real_difference(const struct ranking *ranking)
{
    return count_of_rank(ranking, 2, SIZE_MAX) > 0;
}

/* Others of the first rank may be its equals, or only too noisy to be beaten. */
static const char *name_the_best(struct arena *arena, const struct ranking *ranking)
{
    const struct ranked_variant *best = &ranking->variants.items[0];
    const char *figure = arena_format(arena, "%s, at %s", best->name,
                                      wording_value(best->change.unit, best->change.new).text);

    const size_t rivals = count_of_rank(ranking, best->rank, best->rank) - 1;
    if (rivals == 0)
        return figure;
    return arena_format(arena, "%s, but not told apart from %zu other%s", figure, rivals,
                        wording_plural(rivals));
}

static const char *answer(struct arena *arena, const struct ranking *ranking)
{
    const struct ranked_variant *best = &ranking->variants.items[0];
    if (count_of_rank(ranking, 1, SIZE_MAX) < 2)
        return arena_format(arena, "Only %s has a figure, so there is nothing to rank.",
                            best->name);
    if (has_real_difference(ranking))
        return arena_format(arena, "Best: %s.", name_the_best(arena, ranking));

    if (ranking->settled)
        return arena_format(arena, "No real difference: none reaches %s.",
                            wording_threshold(ranking->threshold).text);
    return "No difference could be shown, nor ruled out.";
}

static void add_caution(struct block *parent, const struct ranking *ranking)
{
    const struct compared_result *change = &ranking->variants.items[0].change;
    if (isnan(change->delta_low))
        say(parent, TONE_WARNING,
            "Fewer than five rounds give no intervals, so no difference is sure.");
    else if (!ranking->settled)
        say(parent, TONE_DIM,
            "Variants of one rank may yet differ; a larger --budget would sharpen it.");
}

static void add_other_rankings(struct block *parent, const struct rankings *rankings)
{
    for (const struct ranking *ranking = rankings->items + 1;
         ranking < rankings->items + rankings->count; ranking++) {
        if (doc_medium(parent)->is_verbose) {
            view_ranking(parent, ranking);
        } else if (has_real_difference(ranking)) {
            say(parent, TONE_PLAIN,
                arena_format(parent->arena, "%s differs too (--verbose); best: %s", ranking->id,
                             name_the_best(parent->arena, ranking)));
        }
    }
}

/* A confirmation ranks two variants: the present settings, and this one. */
static const struct ranked_variant *candidate_in(const struct ranking *ranking)
{
    const struct ranked_variant *rows = ranking->variants.items;
    return rows[0].position == 1 ? &rows[0] : &rows[1];
}

static const char *describe_change(struct arena *arena, const char *what,
                                   const struct ranking *ranking)
{
    const struct ranked_variant *row = candidate_in(ranking);
    const struct compared_result *change = &row->change;
    if (row->rank == 0 || row->is_reference)
        return arena_format(arena, "%s (%s): not measured on both sides", what, ranking->id);

    const char *verdict = arena_format(arena, "%s (%s): %s → %s, %s", what, ranking->id,
                                       wording_value(change->unit, change->base).text,
                                       wording_value(change->unit, change->new).text,
                                       ranking_verdict(arena, ranking, row));

    /* A percentage of a percentage would only confuse. */
    if (change->verdict == VERDICT_UNCHANGED || change->unit == UNIT_RATIO)
        return verdict;

    const char *interval = comparison_result_interval(arena, change);
    if (change->verdict == VERDICT_INCONCLUSIVE)
        return arena_format(arena, "%s (%s)", verdict, interval);
    return arena_format(arena, "%s: %s (%s)", verdict, comparison_result_judged(arena, change),
                        interval);
}

/* The usual costs are shown whatever became of them, and other results if they got worse. */
static void add_costs(struct block *parent, const struct rankings *confirmation)
{
    for (size_t i = 1; i < confirmation->count; i++) {
        const struct ranking *ranking = &confirmation->items[i];
        const bool is_worse = candidate_in(ranking)->change.verdict == VERDICT_REGRESSED;
        if (is_worse || ranking->cost || doc_medium(parent)->is_verbose)
            say(parent, is_worse ? TONE_BAD : TONE_PLAIN,
                describe_change(parent->arena, string_or(ranking->cost, "Also"), ranking));
    }
}

/* These come from a fixed list, and need no quotes. */
static const char *shell_line(struct arena *arena, const struct strings *changes)
{
    const char *first = changes->items[0];
    if (string_ends_with(first, "="))
        return arena_format(arena, "unset %.*s", (int)strlen(first) - 1, first);
    return arena_format(arena, "export %s", strings_join(arena, changes, " "));
}

static void add_recommendation(struct block *section, const struct scanned_device *device)
{
    struct arena *arena = section->arena;
    const struct ranking *gain = &device->confirmation.items[0];

    struct block *advice =
        doc_say(section, BLOCK_SENTENCE, TONE_GOOD, "%s helps, as %zu fresh rounds confirm.",
                candidate_in(gain)->name, gain->rounds);
    doc_add(advice, (struct block){BLOCK_SENTENCE, describe_change(arena, "Gain", gain)});
    add_costs(advice, &device->confirmation);
    if (device->caveat)
        doc_add(advice, (struct block){BLOCK_SENTENCE, device->caveat, TONE_WARNING});

    doc_break(section);
    doc_add(section, (struct block){BLOCK_COMMAND, shell_line(arena, &device->recommended)});
}

/* Says that no setting helped, and whether a gain could have gone unseen. */
static const char *deny_help(struct arena *arena, const struct ranking *ranking)
{
    bool is_sure = true;
    FOR_EACH (const struct ranked_variant, row, &ranking->variants) {
        if (row->position == 0 && row->rank == 0)
            return "Nothing can be advised, since the present settings gave no figure.";

        const bool may_help = row->change.verdict == VERDICT_IMPROVED ||
                              (row->change.verdict == VERDICT_INCONCLUSIVE &&
                               !(row->change.judged_low * (1 + ranking->threshold) >= 1));
        is_sure &= !may_help;
    }

    if (is_sure)
        return arena_format(arena, "Nothing helped: no setting gains %s or more.",
                            wording_threshold(ranking->threshold).text);
    return "Nothing helped that could be confirmed. A gain within the intervals is not ruled out.";
}

static void add_advice(struct block *parent, const struct scanned_device *device)
{
    struct arena *arena = parent->arena;
    doc_break(parent);
    doc_add_each(parent, (struct block){BLOCK_WARNING, .tone = TONE_BAD}, device->unsafe);
    if (device->recommended.count > 0) {
        add_recommendation(parent, device);
        return;
    }

    if (device->confirmation.count > 0) {
        const struct ranking *gain = &device->confirmation.items[0];
        const char *what = arena_format(arena, "%s, measured again", candidate_in(gain)->name);
        say(parent, TONE_PLAIN, describe_change(arena, what, gain));
    }
    const bool is_all_unsafe = device->unsafe.count > 0 && device->confirmation.count == 0;
    say(parent, TONE_STRONG,
        is_all_unsafe ? "No safe setting helped." : deny_help(arena, &device->rankings.items[0]));
}

static void add_device(struct block *body, const struct scan *scan,
                       const struct scanned_device *device)
{
    struct block *section =
        doc_say(body, BLOCK_SECTION, TONE_PLAIN, "%s%s (%s)",
                device->simulated ? SIMULATED_PREFIX : "", device->name, device->id);
    if (device->simulated)
        say(section, TONE_WARNING, SIMULATED_WARNING);
    doc_add_each(section, (struct block){BLOCK_NOTE, .tone = TONE_DIM}, device->notes);
    if (device->rankings.count == 0)
        return;

    const struct ranking *ranking = &device->rankings.items[0];
    if (!scan->tries_settings)
        say(section, TONE_PLAIN, answer(body->arena, ranking));
    view_ranking(section, ranking);
    add_caution(section, ranking);
    if (!scan->tries_settings || doc_medium(body)->is_verbose)
        add_other_rankings(section, &device->rankings);

    if (scan->tries_settings)
        add_advice(section, device);
    else
        view_ranking_curves(section, ranking);
}

void view_scan(struct document *document, const struct scan *scan)
{
    struct block *body = &document->body;
    document->kind = "scan";
    document->title = "Ranking";

    doc_add_each(body, (struct block){BLOCK_WARNING, .tone = TONE_WARNING}, scan->problems);
    doc_add_each(body, (struct block){BLOCK_NOTE, .tone = TONE_DIM}, scan->notes);
    FOR_EACH (const struct scanned_device, device, &scan->devices)
        add_device(body, scan, device);
}
