#include "render/text/ranking.h"

#include <math.h>

#include "base/string.h"
#include "base/utf8.h"
#include "render/text/layout.h"
#include "render/wording/comparison.h"
#include "render/wording/report.h"

enum { RANK_WIDTH = 6, WIDEST_NAME = 38, VALUE_WIDTH = 10, RATIO_WIDTH = 9, INTERVAL_WIDTH = 17 };
enum { X_WIDTH = 14, BAR_CELLS = 50 };

/* For a small figure the floor, such as the clock's step, is more than the threshold. */
static const char *describe_sameness(struct arena *arena, const struct ranking *ranking,
                                     const struct compared_result *change)
{
    if (change->floor <= ranking->threshold * fabs(change->base))
        return arena_format(arena, "within %s", ranking_threshold(arena, ranking));
    if (change->unit == UNIT_RATIO)
        return arena_format(arena, "within %s points",
                            number_exact(round(100 * change->floor)).text);
    return arena_format(arena, "within %s", wording_value(change->unit, change->floor).text);
}

const char *ranking_threshold(struct arena *arena, const struct ranking *ranking)
{
    return arena_format(arena, "%s%%", number_exact(round(ranking->threshold * 1e4) / 100).text);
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

static enum style style_of(const struct ranked_variant *row)
{
    if (row->change.verdict == VERDICT_IMPROVED)
        return STYLE_GOOD;
    return verdict_is_bad(row->change.verdict) ? STYLE_BAD : STYLE_DIM;
}

static size_t name_width(const struct ranking *ranking)
{
    size_t width = utf8_width("variant");
    FOR_EACH (const struct ranked_variant, row, &ranking->variants)
        if (utf8_width(row->name) > width)
            width = utf8_width(row->name);
    return at_most(width, WIDEST_NAME);
}

struct cells {
    const char *rank;
    const char *name;
    const char *median;
    const char *ratio;
    const char *interval;
};

static void add_cells(const struct rendering *rendering, size_t width, struct cells cells)
{
    layout_right(rendering, RANK_WIDTH, cells.rank);
    text_add(rendering->out, "  ");
    layout_left_whole(rendering, width, cells.name);

    /* A long name gets a line to itself, so that the columns stay. */
    if (utf8_width(cells.name) > width) {
        layout_end_line(rendering);
        text_repeat(rendering->out, " ", RANK_WIDTH + 2 + width);
    }

    layout_right(rendering, VALUE_WIDTH, cells.median);
    layout_right(rendering, RATIO_WIDTH, cells.ratio);
    layout_right(rendering, INTERVAL_WIDTH, cells.interval);
}

static const char *ratio_text(struct arena *arena, double ratio)
{
    return arena_copy(arena, ratio < 10 ? number_fixed(ratio, 3).text : number_rounded(ratio).text);
}

/* Where a figure is zero or less there is no ratio, and the difference stands in its place. */
static void add_row(const struct rendering *rendering, const struct ranking *ranking, size_t width,
                    const struct ranked_variant *row)
{
    struct arena *arena = rendering->arena;
    const struct compared_result *change = &row->change;
    const struct number_text median = wording_value(change->unit, change->new);
    struct cells cells = {"-", row->name, median.text, comparison_result_judged(arena, change),
                          comparison_result_interval(arena, change)};

    if (row->rank > 0)
        cells.rank = arena_format(arena, "%zu", row->rank);
    if (!isnan(change->judged_ratio))
        cells.ratio = ratio_text(arena, change->judged_ratio);
    if (!isnan(change->judged_low))
        cells.interval = arena_format(arena, "%s to %s", ratio_text(arena, change->judged_low),
                                      ratio_text(arena, change->judged_high));
    if (row->is_reference)
        cells.interval = "";

    add_cells(rendering, width, cells);
    text_add(rendering->out, "  ");
    layout_styled(rendering, style_of(row), ranking_verdict(arena, ranking, row));
    layout_end_line(rendering);

    if (change->verdict == VERDICT_NOT_COMPARED) {
        text_repeat(rendering->out, " ", RANK_WIDTH + 4);
        layout_paragraph(rendering, RANK_WIDTH + 4, STYLE_DIM, change->reason);
    }
}

void ranking_add_table(const struct rendering *rendering, const struct ranking *ranking)
{
    text_add(rendering->out, "\n  ");
    layout_paragraph(rendering, 2, STYLE_BOLD,
                     arena_format(rendering->arena, "%s (%s), in %zu round%s", ranking->id,
                                  ranking->label, ranking->rounds,
                                  wording_plural(ranking->rounds)));

    const size_t width = name_width(ranking);
    add_cells(rendering, width, (struct cells){"rank", "variant", "median", "ratio", "interval"});
    layout_end_line(rendering);

    FOR_EACH (const struct ranked_variant, row, &ranking->variants)
        add_row(rendering, ranking, width, row);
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
static void add_point(const struct rendering *rendering, const struct ranked_variant *row,
                      double largest)
{
    const double median = row->change.new;
    layout_right(rendering, X_WIDTH, row->point.text);
    layout_right(rendering, VALUE_WIDTH + 2, wording_value(row->change.unit, median).text);
    text_add(rendering->out, "  ");

    const size_t cells = median > 0 ? (size_t)round(BAR_CELLS * median / largest) : 0;
    text_repeat(rendering->out, "█", cells);
    if (median > 0 && cells == 0)
        text_add(rendering->out, "▏");
    layout_end_line(rendering);
}

static void add_curve(const struct rendering *rendering, const struct ranking *ranking,
                      const struct curve_point *first, double largest)
{
    struct ranked_variants rows = {0};
    FOR_EACH (const struct ranked_variant, row, &ranking->variants)
        if (row->point.key && string_equal(row->point.others, first->others))
            LIST_PUSH(rendering->arena, &rows, *row);
    LIST_SORT(&rows, compare_xs);

    const char *title = arena_format(rendering->arena, "%s against %s", ranking->id, first->key);
    text_add(rendering->out, "\n  ");
    layout_paragraph(rendering, 2, STYLE_BOLD,
                     JOIN_KNOWN(rendering->arena, ", with ", title, first->others));

    FOR_EACH (const struct ranked_variant, row, &rows)
        add_point(rendering, row, largest);
}

void ranking_add_curves(const struct rendering *rendering, const struct ranking *ranking)
{
    struct ranked_variants as_given = {0};
    double largest = 0;
    FOR_EACH (const struct ranked_variant, row, &ranking->variants) {
        LIST_PUSH(rendering->arena, &as_given, *row);
        if (row->point.key)
            largest = fmax(largest, row->change.new);
    }
    LIST_SORT(&as_given, compare_positions);

    struct strings drawn = {0};
    FOR_EACH (const struct ranked_variant, row, &as_given) {
        if (row->point.key && !strings_has(&drawn, row->point.others)) {
            add_curve(rendering, ranking, &row->point, largest);
            LIST_PUSH(rendering->arena, &drawn, row->point.others);
        }
    }
}
