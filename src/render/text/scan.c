/* A scan's summary: for each device the answer, the ranking, and for settings what to export. */
#include "render/text/scan.h"

#include <math.h>
#include <string.h>

#include "base/string.h"
#include "render/text/layout.h"
#include "render/text/ranking.h"
#include "render/wording/comparison.h"
#include "render/wording/report.h"

static void add_remark(const struct rendering *rendering, const char *margin, enum style style,
                       const char *words)
{
    text_add(rendering->out, margin);
    layout_paragraph(rendering, strlen(margin), style, words);
}

static void add_remarks(const struct rendering *rendering, const char *margin, enum style style,
                        const struct strings *remarks)
{
    FOR_EACH (const char *, remark, remarks)
        add_remark(rendering, margin, style, *remark);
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
                            ranking_threshold(arena, ranking));
    return "No difference could be shown, nor ruled out.";
}

static void add_caution(const struct rendering *rendering, const struct ranking *ranking)
{
    const struct compared_result *change = &ranking->variants.items[0].change;
    if (isnan(change->delta_low))
        add_remark(rendering, "  ", STYLE_WARNING,
                   "Fewer than five rounds give no intervals, so no difference is sure.");
    else if (!ranking->settled)
        add_remark(rendering, "  ", STYLE_DIM,
                   "Variants of one rank may yet differ; a larger --budget would sharpen it.");
}

static void add_other_rankings(const struct rendering *rendering, const struct rankings *rankings)
{
    for (const struct ranking *ranking = rankings->items + 1;
         ranking < rankings->items + rankings->count; ranking++) {
        if (rendering->verbose) {
            ranking_add_table(rendering, ranking);
        } else if (has_real_difference(ranking)) {
            add_remark(rendering, "  ", STYLE_PLAIN,
                       arena_format(rendering->arena, "%s differs too (--verbose); best: %s",
                                    ranking->id, name_the_best(rendering->arena, ranking)));
        }
    }
}

/* The one of two that is not the reference. */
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
static void add_costs(const struct rendering *rendering, const struct rankings *confirmation)
{
    for (size_t i = 1; i < confirmation->count; i++) {
        const struct ranking *ranking = &confirmation->items[i];
        const bool is_worse = candidate_in(ranking)->change.verdict == VERDICT_REGRESSED;
        if (is_worse || ranking->cost || rendering->verbose)
            add_remark(
                rendering, "    ", is_worse ? STYLE_BAD : STYLE_PLAIN,
                describe_change(rendering->arena, string_or(ranking->cost, "Also"), ranking));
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

static void add_recommendation(const struct rendering *rendering,
                               const struct scanned_device *device)
{
    const struct ranking *gain = &device->confirmation.items[0];
    add_remark(rendering, "  ", STYLE_GOOD,
               arena_format(rendering->arena, "%s helps, as %zu fresh rounds confirm.",
                            candidate_in(gain)->name, gain->rounds));
    add_remark(rendering, "    ", STYLE_PLAIN, describe_change(rendering->arena, "Gain", gain));
    add_costs(rendering, &device->confirmation);
    if (device->caveat)
        add_remark(rendering, "    ", STYLE_WARNING, device->caveat);

    text_add(rendering->out, "\n  ");
    layout_styled(rendering, STYLE_BOLD, shell_line(rendering->arena, &device->recommended));
    layout_end_line(rendering);
}

/* It says so if a gain could have gone unseen. */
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
                            ranking_threshold(arena, ranking));
    return "Nothing helped that could be confirmed. A gain within the intervals is not ruled out.";
}

static void add_advice(const struct rendering *rendering, const struct scanned_device *device)
{
    struct arena *arena = rendering->arena;
    layout_end_line(rendering);
    if (device->recommended.count > 0) {
        add_recommendation(rendering, device);
        return;
    }

    if (device->confirmation.count > 0) {
        const struct ranking *gain = &device->confirmation.items[0];
        const char *what = arena_format(arena, "%s, measured again", candidate_in(gain)->name);
        add_remark(rendering, "  ", STYLE_PLAIN, describe_change(arena, what, gain));
    }
    add_remark(rendering, "  ", STYLE_BOLD, deny_help(arena, &device->rankings.items[0]));
}

static void add_device(const struct rendering *rendering, const struct scan *scan,
                       const struct scanned_device *device)
{
    struct arena *arena = rendering->arena;
    const char *prefix = device->simulated ? SIMULATED_PREFIX : "";
    add_remark(rendering, "", STYLE_BOLD,
               arena_format(arena, "%s%s (%s)", prefix, device->name, device->id));
    if (device->simulated)
        add_remark(rendering, "  ", STYLE_WARNING, SIMULATED_WARNING);
    add_remarks(rendering, "  - ", STYLE_DIM, &device->notes);
    if (device->rankings.count == 0)
        return;

    const struct ranking *ranking = &device->rankings.items[0];
    if (!scan->tries_settings)
        add_remark(rendering, "  ", STYLE_PLAIN, answer(arena, ranking));
    ranking_add_table(rendering, ranking);
    add_caution(rendering, ranking);
    if (!scan->tries_settings || rendering->verbose)
        add_other_rankings(rendering, &device->rankings);

    if (scan->tries_settings)
        add_advice(rendering, device);
    else
        ranking_add_curves(rendering, ranking);
}

void render_scan_text(const struct rendering *rendering, const struct scan *scan)
{
    add_remarks(rendering, "! ", STYLE_WARNING, &scan->problems);
    add_remarks(rendering, "- ", STYLE_DIM, &scan->notes);

    FOR_EACH (const struct scanned_device, device, &scan->devices) {
        if (rendering->out->length > 0)
            layout_end_line(rendering);
        add_device(rendering, scan, device);
    }
}
