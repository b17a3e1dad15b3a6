/* Tables of a device's results: one launch by phase, each experiment's answers, and all results. */
#include "render/views/charts.h"

enum { BAR_WIDTH = 26 };

static void add_figures(struct block *row, const struct result *result)
{
    doc_cell(row, (struct cell){wording_median(result).text});

    if (result->status == RESULT_OK) {
        doc_cell(row, (struct cell){wording_interval(row->arena, result)});
        doc_cell(row, (struct cell){wording_value(result->unit, result->p99).text});
    }
}

/* Where a row stands among a whole and its parts. */
struct position {
    const struct results *results;
    double whole_ns;
    size_t depth;
    double offset_ns;
};

/* Each part's bar begins where the one before ends. */
static void add_phase_rows(struct block *table, struct position position,
                           const struct result *result)
{
    struct block *row = DOC_ROW(table, wording_label(result));
    row->depth = ++position.depth;
    add_figures(row, result);

    /* Medians need not add up, so a bar is held back from running past the whole. */
    const double begin_ns = fmin(position.offset_ns, position.whole_ns - result->median);
    if (result->status == RESULT_OK && position.whole_ns > 0)
        doc_mark(row, (struct mark){MARK_BAR, begin_ns, begin_ns + result->median});

    FOR_EACH (const struct result, part, position.results) {
        if (string_equal(part->part_of, result->id)) {
            add_phase_rows(table, position, part);
            position.offset_ns += fmax(part->median, 0);
        }
    }
}

static const char *headline_title(struct arena *arena, const struct result *headline)
{
    const char *kernel = properties_text(&headline->parameters, "kernel");
    return kernel ? arena_format(arena, "A profiled %s kernel", kernel) : headline->experiment;
}

static void add_launch_table(struct block *parent, const struct device_summary *summary)
{
    const struct result *lead = summary->lead;
    const struct result *headline = summary->headline;
    const char *title = headline ? headline_title(parent->arena, headline) : NULL;
    const struct column columns[] = {
        {lead ? "One launch, no profiling" : title, 31, .is_left = true},
        {"median", 12},
        {"95% interval", 14},
        {"p99", 12},
    };

    struct position position = {&summary->device->results, headline ? headline->median : 0};
    if (lead)
        position.whole_ns = fmax(position.whole_ns, lead->median);
    struct block *table = doc_table(
        parent, NULL,
        (struct table){COLUMNS(columns), .scale = {0, position.whole_ns}, .bar_width = BAR_WIDTH});

    if (lead)
        add_phase_rows(table, position, lead);
    if (lead && headline)
        doc_add(table, (struct block){BLOCK_ROW_HEADING, title});

    FOR_EACH (const struct result, result, position.results)
        if (headline && !result->part_of && string_equal(result->experiment, headline->experiment))
            add_phase_rows(table, position, result);
}

static void add_answer(struct block *row, const struct result *result)
{
    const char *label = wording_label(result);
    if (result->clock != ON_HOST_CLOCK && result->status == RESULT_OK)
        label = arena_format(row->arena, "%s (%s clock)", label, result_clock_names[result->clock]);

    doc_cell(row, (struct cell){label});
    doc_cell(row, (struct cell){wording_median(result).text});
}

static bool is_of(const struct result *result, const struct experiment_summary *experiment)
{
    return result && string_equal(result->experiment, experiment->name);
}

static void add_answers(struct block *parent, const struct device_summary *summary)
{
    static const struct column columns[] = {
        {"result", 34, .is_left = true, .hides_heading = true},
        {"median", 11, .hides_heading = true},
        {"result", 38, .is_left = true, .gap = 4, .hides_heading = true},
        {"median", 11, .hides_heading = true},
    };
    struct block *table = NULL;

    FOR_EACH (const struct experiment_summary, experiment, &summary->experiments) {
        if (!experiment->answers[0] || is_of(summary->lead, experiment) ||
            is_of(summary->headline, experiment) ||
            is_of(loop_iteration(summary->device), experiment))
            continue;

        if (!table)
            table = doc_table(parent, NULL, (struct table){COLUMNS(columns)});

        const char *name = arena_format(parent->arena, "[%s]", experiment->name);
        doc_say(table, BLOCK_ROW_HEADING, TONE_PLAIN, "%s",
                JOIN_KNOWN(parent->arena, " ", experiment->question, name));

        struct block *row = doc_add(table, (struct block){BLOCK_ROW});
        row->depth = 1;
        add_answer(row, experiment->answers[0]);
        if (experiment->answers[1])
            add_answer(row, experiment->answers[1]);
    }
}

void view_first_results(struct block *parent, const struct device_summary *summary)
{
    if (summary->lead || summary->headline)
        add_launch_table(parent, summary);

    /* With --verbose the table of all results has them. */
    if (!doc_medium(parent)->is_verbose)
        add_answers(parent, summary);
}

const char *result_anchor(struct arena *arena, const struct subject *subject,
                          const struct result *result)
{
    return arena_format(arena, "d%zu-r%zu", subject->number,
                        (size_t)(result - subject->device->results.items));
}

/* A slope is a time per something, far below the others, and would crush the common axis. */
static bool is_on_common_axis(const struct result *result)
{
    return result->status == RESULT_OK && result->unit == UNIT_NS &&
           !properties_find(&result->observed, FIT_KEY);
}

static struct scale common_scale(const struct result_group *group)
{
    struct extent extent = NO_EXTENT;
    double smallest_median = NAN;

    FOR_EACH (const struct result *, result, group) {
        if (is_on_common_axis(*result)) {
            extent_include(&extent, (*result)->median);
            extent_include_both(&extent, (*result)->min, (*result)->max);
            smallest_median = fmin(smallest_median, fabs((*result)->median));
        }
    }
    return scale_around(extent, smallest_median, QUANTITY_TIME);
}

/* Its range on the common axis, and what the row unfolds to. */
static void illustrate(struct block *row, const struct result *result)
{
    const enum result_unit unit = result->unit;
    row->colour = clock_colour(result->clock);

    if (is_on_common_axis(result)) {
        doc_mark(row,
                 (struct mark){MARK_INTERVAL, result->min, result->max, .stroke = STROKE_RANGE});
        doc_mark(row,
                 (struct mark){MARK_INTERVAL, result->median, result->p99, .stroke = STROKE_THICK});
        doc_mark(row, (struct mark){MARK_DOT, result->median, .y = 0.5});
    }

    const char *faulty = "";
    if (result->excluded > 0)
        faulty = arena_format(row->arena, " Left out as faulty: %zu (%s).", result->excluded,
                              wording_properties(row->arena, &result->excluded_by));
    doc_say(row, BLOCK_SENTENCE, TONE_DIM, "%s%s%zu samples from %s to %s; mean %s, p90 %s.%s",
            result->description, *result->description ? ". " : "", result->count,
            wording_value(unit, result->min).text, wording_value(unit, result->max).text,
            wording_value(unit, result->mean).text, wording_value(unit, result->p90).text, faulty);

    if (doc_spend(row, ALLOW_FOLDED_CHARTS))
        chart_distribution(row, result, CHART_SMALL);
}

static void add_result_row(struct block *table, const struct result *result,
                           const struct subject *subject)
{
    struct block *row = DOC_ROW(table, result->id);
    add_figures(row, result);
    if (subject)
        row->anchor = result_anchor(row->arena, subject, result);

    if (result->status != RESULT_OK) {
        row->text = result->reason;
        return;
    }

    doc_cell(row, (struct cell){result_clock_names[result->clock]});
    doc_cell(row, (struct cell){number_exact((double)result->count).text});
    if (subject)
        illustrate(row, result);
}

struct block *view_all_results(struct block *parent, const struct result_group *results,
                               const struct subject *subject)
{
    static const struct column columns[] = {
        {"result", 43, .is_left = true, .overflow = OVERFLOW_PUSHES, .is_code = true},
        {"median", 12, .is_main = true},
        {"95% interval", 14},
        {"p99", 12},
        {"clock", 6, .is_left = true, .gap = 2},
        {"count", 8, .is_minor = true},
    };

    const struct scale scale = common_scale(results);
    struct block *fold =
        doc_say(parent, BLOCK_FOLD, TONE_PLAIN, "%zu result%s%s", results->count,
                wording_plural(results->count), subject ? ", each with its distribution" : "");
    if (subject && results->count > 0)
        doc_say(fold, BLOCK_SENTENCE, TONE_DIM,
                "A line runs from fastest to slowest, and is thick from the median to p99%s. %s",
                scale_remark(&scale),
                wording_properties(parent->arena, &results->items[0]->parameters));

    struct block *table = doc_table(fold, NULL, (struct table){COLUMNS(columns), "reason", scale});
    size_t shown = 0;
    for (; shown < results->count && (!subject || doc_spend(table, ALLOW_ROWS)); shown++)
        add_result_row(table, results->items[shown], subject);

    if (shown < results->count)
        doc_say(fold, BLOCK_NOTE, TONE_DIM, "And %zu more: `--format csv` has them all.",
                results->count - shown);
    return fold;
}
