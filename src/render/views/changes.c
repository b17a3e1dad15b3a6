/* The compared results of one device or model: a row for each, with its adjusted change drawn
 * against the threshold, and the processes before and after. */
#include "base/quantile.h"
#include "render/views/charts.h"

enum { ROWS_ON_A_SCREEN = 24, MOST_REASONS = 4, MOST_DOTS = 60 };

enum tone verdict_tone(enum verdict verdict)
{
    if (verdict_is_bad(verdict))
        return TONE_BAD;
    if (verdict == VERDICT_IMPROVED || verdict == VERDICT_UNCHANGED)
        return TONE_GOOD;
    return TONE_WARNING;
}

static enum colour verdict_colour(enum verdict verdict)
{
    if (verdict_is_bad(verdict))
        return COLOUR_RED;
    if (verdict == VERDICT_IMPROVED)
        return COLOUR_BLUE;
    return verdict == VERDICT_INCONCLUSIVE ? COLOUR_AMBER : COLOUR_GREY;
}

static bool is_primary_median(const struct compared_result *result)
{
    return result->role == ROLE_PRIMARY && result->statistic == STATISTIC_MEDIAN;
}

/* Whether it belongs in a short account: a primary median, or anything that changed or was lost. */
static bool is_notable(const struct compared_result *result)
{
    if (result->role == ROLE_INFO)
        return result->explains_span && compared_result_changed(result) &&
               result->statistic == STATISTIC_MEDIAN;

    /* A median may have moved without being judged, or too little for its whole. */
    if (result->verdict == VERDICT_NOT_COMPARED)
        return result->statistic == STATISTIC_MEDIAN && !isnan(result->delta);

    if (result->verdict == VERDICT_UNCHANGED && *result->reason)
        return result->statistic == STATISTIC_MEDIAN;

    return result->decisive || is_primary_median(result) || verdict_is_bad(result->verdict) ||
           result->verdict == VERDICT_IMPROVED;
}

/* Names the first result that went uncompared for this reason, and counts the others. */
static const char *list_not_compared(struct arena *arena, const struct compared_results *results,
                                     const char *reason)
{
    struct strings ids = {0};
    FOR_EACH (const struct compared_result, result, results)
        if (result->verdict == VERDICT_NOT_COMPARED && string_equal(result->reason, reason))
            LIST_PUSH(arena, &ids, result->id);

    /* Only where memory ran out. */
    if (ids.count == 0)
        return "";

    return arena_format(arena, "Not compared: %s%s (%s)", ids.items[0],
                        wording_and_more(arena, ids.count - 1), reason);
}

/* Sentences: how many other results have each verdict, and why some were not compared. */
static struct strings describe_remainder(struct arena *arena,
                                         const struct compared_results *results)
{
    size_t counts[VERDICT_COUNT] = {0};
    size_t info = 0;
    struct strings reasons = {0};

    FOR_EACH (const struct compared_result, result, results) {
        const bool is_shown = is_notable(result);
        if (!is_shown && result->role == ROLE_INFO)
            info++;
        else if (!is_shown)
            counts[result->verdict]++;

        /* What came and went in a trace has a sentence of its own. */
        const bool is_detail = compared_result_is_trace_detail(result);
        if (result->verdict == VERDICT_NOT_COMPARED && isnan(result->delta) && !is_detail &&
            reasons.count < MOST_REASONS && !strings_has(&reasons, result->reason))
            LIST_PUSH(arena, &reasons, result->reason);
    }

    struct strings sentences = {0};
    const size_t others[] = {counts[VERDICT_UNCHANGED], counts[VERDICT_INCONCLUSIVE],
                             counts[VERDICT_NOT_COMPARED], info};
    static const char *const kinds[] = {"unchanged", "inconclusive", "could not be compared",
                                        "for information only"};
    struct strings words = {0};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i] > 0)
            LIST_PUSH(arena, &words, arena_format(arena, "%zu %s", others[i], kinds[i]));
    if (words.count > 0)
        LIST_PUSH(arena, &sentences,
                  arena_format(arena, "Other results: %s; --verbose shows all",
                               strings_join(arena, &words, ", ")));

    FOR_EACH (const char *, reason, &reasons)
        LIST_PUSH(arena, &sentences, list_not_compared(arena, results, *reason));
    return sentences;
}

/* Dots go in turn to five heights, so that equal values do not hide one another. */
struct block *add_dot_row(struct block *chart, const char *name, enum colour colour,
                          const struct numbers *values, enum result_unit unit, double centre)
{
    const struct numbers sorted = numbers_sorted(chart->arena, values);
    const size_t dots = at_most(sorted.count, MOST_DOTS);
    struct block *row = DOC_ROW(chart, name, wording_value(unit, centre).text);

    for (size_t i = 0; i < dots; i++) {
        const double value = sorted.items[dots > 1 ? i * (sorted.count - 1) / (dots - 1) : 0];
        const double height = 0.2 + 0.15 * (double)(i * 2 % 5);
        doc_mark(row,
                 (struct mark){MARK_DOT, value, .y = height, .colour = colour,
                               .tip = arena_copy(row->arena, wording_value(unit, value).text)});
    }

    if (!isnan(centre))
        doc_mark(row, (struct mark){MARK_UPRIGHT, centre, .stroke = STROKE_INK});
    return row;
}

static bool has_sides(const struct compared_result *result)
{
    return result->base_values.count > 0 && result->new_values.count > 0;
}

static void chart_processes(struct block *gallery, const struct compared_result *result,
                            const char *title)
{
    struct extent extent = NO_EXTENT;
    FOR_EACH (const double, value, &result->base_values)
        extent_include(&extent, *value);
    FOR_EACH (const double, value, &result->new_values)
        extent_include(&extent, *value);

    const struct scale scale = scale_around(extent, result->base, unit_quantity(result->unit));
    const char *caption = arena_format(gallery->arena, "The %s of each process; %s clock%s.",
                                       statistic_names[result->statistic],
                                       result_clock_names[result->clock], scale_remark(&scale));
    struct block *chart = doc_chart(
        gallery, (struct chart){CHART_DOTTED_ROWS, "before-after", title, caption, .x = scale});

    add_dot_row(chart, "base", COLOUR_GREY, &result->base_values, result->unit, result->base);
    add_dot_row(chart, "new", COLOUR_BLUE, &result->new_values, result->unit, result->new);
}

/* Intervals may run off the axis, so that one wild result does not crush the others. */
static struct scale ratio_scale(const struct compared_results *rows, double threshold)
{
    /* However little changed, the threshold's band leaves room on both sides. */
    const double least = pow(1 + fmax(threshold, 0.02), 2.5);
    struct extent extent = {1 / least, least};

    FOR_EACH (const struct compared_result, row, rows) {
        if (row->judged_ratio > 0) {
            extent_include(&extent, fmax(row->judged_low, row->judged_ratio / 1.5) / 1.03);
            extent_include(&extent, fmin(row->judged_high, row->judged_ratio * 1.5) * 1.03);
        }
    }

    return (struct scale){fmax(extent.low, 1e-6), fmin(extent.high, 1e6), QUANTITY_FACTOR,
                          SPACING_LOG};
}

/* Its change against the threshold, and what the row unfolds to. */
static void illustrate(struct block *row, const struct compared_result *result, double threshold)
{
    const char *account = comparison_result_account(row->arena, result);
    row->colour = verdict_colour(result->verdict);

    doc_mark(row,
             (struct mark){MARK_BAR, 1 / (1 + threshold), 1 + threshold, .stroke = STROKE_BAND});
    doc_mark(row, (struct mark){MARK_UPRIGHT, 1, .stroke = STROKE_GUIDE});
    if (result->judged_ratio > 0) {
        doc_mark(row, (struct mark){MARK_INTERVAL, result->judged_low, result->judged_high,
                                    .stroke = STROKE_LINE});
        doc_mark(row, (struct mark){MARK_DOT, result->judged_ratio, .y = 0.5, .tip = account});
    }

    doc_say(row, BLOCK_SENTENCE, TONE_DIM, "%s.",
            isnan(result->delta) ? comparison_verdict(result->verdict) : account);
    if (has_sides(result) && doc_spend(row, ALLOW_FOLDED_CHARTS))
        chart_processes(doc_gallery(row, GALLERY_FILLED), result, NULL);
}

/* An interval that spans more than this factor, and decides nothing, tells a reader nothing. */
#define WIDEST_INTERVAL 3.0

static struct block *add_row(struct block *table, const struct compared_result *result)
{
    struct arena *arena = table->arena;
    const char *interval = comparison_result_interval(arena, result);
    if (result->verdict == VERDICT_INCONCLUSIVE && !doc_medium(table)->is_verbose &&
        result->judged_high > WIDEST_INTERVAL * result->judged_low)
        interval = "too wide";

    struct block *row = DOC_ROW(table, comparison_result_name(arena, result),
                                wording_value(result->unit, result->base).text,
                                wording_value(result->unit, result->new).text,
                                comparison_result_change(arena, result),
                                comparison_result_judged(arena, result), interval);

    doc_cell(row, (struct cell){comparison_result_verdict(arena, result),
                                verdict_tone(result->verdict)});
    row->text = result->reason;
    return row;
}

static void add_table(struct block *parent, const struct compared_results *results,
                      double threshold)
{
    if (results->count == 0)
        return;

    const struct column columns[] = {
        {"result", 28, .is_left = true, .overflow = OVERFLOW_TAKES_LINE, .is_code = true},
        {"base", 10},
        {"new", 10},
        {"change", 9},
        {"adjusted", 9, .is_main = true},
        {"its interval", 18, .is_minor = true},
        {"verdict", .is_left = true, .gap = 2, .hides_heading = true},
    };
    const struct scale scale = ratio_scale(results, threshold);
    struct block *table = doc_table(
        parent, NULL, (struct table){COLUMNS(columns), "reason", scale, .remark_indent = 4});

    size_t left_out = 0;
    FOR_EACH (const struct compared_result, result, results) {
        if (!doc_medium(table)->has_pictures)
            add_row(table, result);
        else if (doc_spend(table, ALLOW_ROWS))
            illustrate(add_row(table, result), result, threshold);
        else
            left_out++;
    }

    if (left_out > 0)
        doc_say(parent, BLOCK_NOTE, TONE_DIM, "And %zu more: `--format json` has them all.",
                left_out);
}

struct selection {
    struct compared_results shown;
    struct compared_results crowded_out; /* Notable, but the table was full. */
    struct compared_results others;
};

/* Once the table is long, only primary medians and the first failure are still shown. */
static struct selection select_rows(struct arena *arena, const struct compared_results *results)
{
    struct selection selection = {0};
    bool shows_failure = false;

    FOR_EACH (const struct compared_result, result, results) {
        const bool fails = compared_result_fails(result);

        if (!is_notable(result)) {
            LIST_PUSH(arena, &selection.others, *result);
        } else if (selection.shown.count < ROWS_ON_A_SCREEN || is_primary_median(result) ||
                   (fails && !shows_failure)) {
            LIST_PUSH(arena, &selection.shown, *result);
            shows_failure |= fails;
        } else {
            LIST_PUSH(arena, &selection.crowded_out, *result);
        }
    }
    return selection;
}

static void fold_crowded_out(struct block *parent, const struct compared_results *results,
                             double threshold)
{
    size_t worse = 0;
    FOR_EACH (const struct compared_result, result, results)
        worse += verdict_is_bad(result->verdict);

    struct block *fold = doc_say(parent, BLOCK_FOLD, TONE_PLAIN,
                                 "Also changed: %zu for the worse, %zu for the better", worse,
                                 results->count - worse);
    fold->aside = fold->text;
    add_table(fold, results, threshold);
}

void view_changes(struct block *parent, const struct compared_results *results, double threshold)
{
    struct selection selection = {*results};
    if (!doc_medium(parent)->is_verbose)
        selection = select_rows(parent->arena, results);

    add_table(parent, &selection.shown, threshold);
    if (selection.shown.count > 0 && !results->items[0].is_count)
        doc_say(parent, BLOCK_SENTENCE, TONE_DIM,
                "The adjusted change leaves out what the host's own speed explains, and gives "
                "the verdict.");
    if (selection.crowded_out.count > 0)
        fold_crowded_out(parent, &selection.crowded_out, threshold);

    /* The rest is drawn where there are pictures, and else only counted. */
    struct block *pictures = doc_gallery(parent, GALLERY_STACKED);
    if (selection.others.count > 0)
        add_table(doc_say(pictures, BLOCK_FOLD, TONE_PLAIN, "%zu other result%s",
                          selection.others.count, wording_plural(selection.others.count)),
                  &selection.others, threshold);
    if (!doc_medium(parent)->is_verbose)
        doc_add_each(doc_add(parent, (struct block){BLOCK_STAND_IN}),
                     (struct block){BLOCK_ITEM, .tone = TONE_DIM, .hangs = true},
                     describe_remainder(parent->arena, results));

    struct block *gallery = doc_gallery(pictures, GALLERY_THIRDS);
    FOR_EACH (const struct compared_result, result, results)
        if (is_notable(result) && is_primary_median(result) && has_sides(result) &&
            doc_spend(gallery, ALLOW_CHARTS))
            chart_processes(gallery, result, result->id);
}
