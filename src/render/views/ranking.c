/* The variants of a scan by one result: as a ranked table, and as bars against a numeric key. */
#include "render/views/views.h"

enum { BAR_WIDTH = 50 };

/* No change below the floor counts, such as one step of the clock. For a small figure the floor
 * is more than the threshold, and is named instead. */
static const char *describe_sameness(struct arena *arena, const struct ranking *ranking,
                                     const struct compared_result *change)
{
    if (change->floor <= ranking->threshold * fabs(change->base))
        return arena_format(arena, "within %s", wording_threshold(ranking->threshold).text);
    if (change->unit == UNIT_RATIO)
        return arena_format(arena, "within %s points",
                            number_exact(round(100 * change->floor)).text);
    return arena_format(arena, "within %s", wording_value(change->unit, change->floor).text);
}

const char *ranking_verdict(struct arena *arena, const struct ranking *ranking,
                            const struct ranked_variant *row)
{
    const bool is_time = row->change.unit == UNIT_NS;
    if (row->is_reference)
        return "reference";

    switch (row->change.verdict) {
    case VERDICT_IMPROVED:
        return is_time ? "faster" : "lower";
    case VERDICT_REGRESSED:
        return is_time ? "slower" : "higher";
    case VERDICT_UNCHANGED:
        return describe_sameness(arena, ranking, &row->change);
    case VERDICT_INCONCLUSIVE:
        return "unclear";
    default:
        return row->change.verdict == VERDICT_FAILED ? "failed" : "no figure";
    }
}

static enum tone tone_of(const struct ranked_variant *row)
{
    if (row->change.verdict == VERDICT_IMPROVED)
        return TONE_GOOD;
    return verdict_is_bad(row->change.verdict) ? TONE_BAD : TONE_DIM;
}

static const char *ratio_text(struct arena *arena, double ratio)
{
    return arena_copy(arena, ratio < 10 ? number_fixed(ratio, 3).text : number_rounded(ratio).text);
}

/* Where a figure is zero or less there is no ratio, and the difference stands in its place. */
static void add_variant(struct block *table, const struct ranking *ranking,
                        const struct ranked_variant *variant)
{
    struct arena *arena = table->arena;
    const struct compared_result *change = &variant->change;

    const char *ratio = comparison_result_judged(arena, change);
    if (!isnan(change->judged_ratio))
        ratio = ratio_text(arena, change->judged_ratio);

    const char *interval = comparison_result_interval(arena, change);
    if (!isnan(change->judged_low))
        interval = arena_format(arena, "%s to %s", ratio_text(arena, change->judged_low),
                                ratio_text(arena, change->judged_high));

    const char *rank = variant->rank > 0 ? arena_format(arena, "%zu", variant->rank) : "-";
    struct block *row =
        DOC_ROW(table, rank, variant->name, wording_value(change->unit, change->new).text, ratio,
                variant->is_reference ? "" : interval);
    doc_cell(row, (struct cell){ranking_verdict(arena, ranking, variant), tone_of(variant)});
    if (change->verdict == VERDICT_NOT_COMPARED)
        row->text = change->reason;
}

void view_ranking(struct block *parent, const struct ranking *ranking)
{
    static const struct column columns[] = {
        {"rank", 4},
        {"variant", 38, .is_left = true, .gap = 2, .overflow = OVERFLOW_TAKES_LINE,
         .shrinks = true},
        {"median", 10},
        {"ratio", 9},
        {"interval", 17},
        {"verdict", .is_left = true, .gap = 2, .hides_heading = true},
    };

    const char *title =
        arena_format(parent->arena, "%s (%s), in %zu round%s", ranking->id, ranking->label,
                     ranking->rounds, wording_plural(ranking->rounds));
    struct block *table =
        doc_table(parent, title, (struct table){COLUMNS(columns), "reason", .remark_indent = 8});
    table->tone = TONE_STRONG;

    FOR_EACH (const struct ranked_variant, variant, &ranking->variants)
        add_variant(table, ranking, variant);
}

static int compare_xs(const void *left_row, const void *right_row)
{
    const double left = ((const struct ranked_variant *)left_row)->point.x;
    const double right = ((const struct ranked_variant *)right_row)->point.x;
    return (left > right) - (left < right);
}

static int compare_positions(const void *left_row, const void *right_row)
{
    const size_t left = ((const struct ranked_variant *)left_row)->position;
    const size_t right = ((const struct ranked_variant *)right_row)->position;
    return (left > right) - (left < right);
}

/* Bars start at zero, and all curves share their scale. */
static void add_curve(struct block *parent, const struct ranking *ranking,
                      const struct curve_point *first, double largest)
{
    struct arena *arena = parent->arena;
    const struct column columns[] = {
        {first->key, 12, .hides_heading = true},
        {"median", 12, .hides_heading = true},
    };

    struct ranked_variants variants = {0};
    FOR_EACH (const struct ranked_variant, variant, &ranking->variants)
        if (variant->point.key && string_equal(variant->point.others, first->others))
            LIST_PUSH(arena, &variants, *variant);
    LIST_SORT(&variants, compare_xs);

    const char *title = arena_format(arena, "%s against %s", ranking->id, first->key);
    struct block *table =
        doc_table(parent, JOIN_KNOWN(arena, ", with ", title, first->others),
                  (struct table){COLUMNS(columns), .scale = {0, largest}, .bar_width = BAR_WIDTH});
    table->tone = TONE_STRONG;

    FOR_EACH (const struct ranked_variant, variant, &variants) {
        const double median = variant->change.new;
        struct block *row =
            DOC_ROW(table, variant->point.text, wording_value(variant->change.unit, median).text);
        if (median > 0)
            doc_mark(row, (struct mark){MARK_BAR, 0, median, .colour = COLOUR_BLUE});
    }
}

void view_ranking_curves(struct block *parent, const struct ranking *ranking)
{
    struct ranked_variants as_given = {0};
    double largest = 0;
    FOR_EACH (const struct ranked_variant, row, &ranking->variants) {
        LIST_PUSH(parent->arena, &as_given, *row);
        if (row->point.key)
            largest = fmax(largest, row->change.new);
    }
    LIST_SORT(&as_given, compare_positions);

    struct strings drawn = {0};
    FOR_EACH (const struct ranked_variant, row, &as_given) {
        if (row->point.key && !strings_has(&drawn, row->point.others)) {
            add_curve(parent, ranking, &row->point, largest);
            LIST_PUSH(parent->arena, &drawn, row->point.others);
        }
    }
}
