/* A table of ratios in words, whether its runs are several devices or the variants of one. */
#include "render/views/views.h"

/* The ends of an interval that spans more than this factor say nothing. */
#define WIDEST_INTERVAL 100

static struct number_text factor_text(double factor)
{
    if (factor >= 0.0995 && factor < 9.995)
        return number_fixed(factor, 2);
    return number_rounded(factor);
}

const char *ratio_in_words(struct arena *arena, double ratio)
{
    return isnan(ratio) ? "" : arena_format(arena, "×%s", factor_text(ratio).text);
}

const char *ratio_with_interval(struct arena *arena, struct ratio ratio)
{
    const char *value = ratio_in_words(arena, ratio.value);
    if (isnan(ratio.low))
        return value;
    if (ratio.low < 1 && ratio.high > 1 && ratio.high > WIDEST_INTERVAL * ratio.low)
        return arena_format(arena, "%s (too noisy)", value);
    return arena_format(arena, "%s (%s–%s)", value, factor_text(ratio.low).text,
                        factor_text(ratio.high).text);
}

enum tone ratio_tone(struct ratio ratio)
{
    static const enum tone tones[DIRECTION_COUNT] = {
        [DIRECTION_HIGHER] = TONE_BAD,
        [DIRECTION_LOWER] = TONE_GOOD,
    };
    return tones[ratio.direction];
}

static const char *tally(struct arena *arena, const char *words, size_t count)
{
    return count > 0 ? arena_format(arena, "%zu %s", count, words) : NULL;
}

/* More of a share, or of bytes, is not slower. */
static bool counts_in_standings(const struct ratio_row *row)
{
    return row->cells.items[0].is_reference && row->kind->unit == UNIT_NS &&
           row->kind->role == ROLE_PRIMARY;
}

void view_standings(struct block *parent, const struct ratio_table *ratios,
                    const struct cells *names)
{
    struct arena *arena = parent->arena;

    for (size_t run = 1; run < names->count; run++) {
        size_t compared = 0;
        size_t counts[DIRECTION_COUNT] = {0};
        FOR_EACH (const struct ratio_row, row, &ratios->rows) {
            const struct ratio *ratio = &row->cells.items[run].median;
            if (counts_in_standings(row) && !isnan(ratio->value)) {
                compared++;
                counts[ratio->direction]++;
            }
        }

        if (compared > 0)
            doc_say(parent, BLOCK_ITEM, TONE_PLAIN, "%s against %s, of %zu primary result%s: %s.",
                    names->items[run].text, names->items[0].text, compared,
                    wording_plural(compared),
                    JOIN_KNOWN(arena, ", ", tally(arena, "slower", counts[DIRECTION_HIGHER]),
                               tally(arena, "faster", counts[DIRECTION_LOWER]),
                               tally(arena, "not told apart", counts[DIRECTION_UNCLEAR])));
    }
}

static void add_run(struct block *table, struct cell name, const struct ratio_cell *cell)
{
    struct arena *arena = table->arena;
    const struct result *result = cell->result;

    struct block *row = doc_add(table, (struct block){BLOCK_ROW});
    doc_cell(row, name);
    doc_cell(row, (struct cell){wording_marked_median(result, cell->caveat).text});
    if (!ratio_cell_has_figures(cell))
        return;

    const char *ratio = cell->is_reference ? "reference" : ratio_with_interval(arena, cell->median);
    doc_cell(row, (struct cell){wording_interval(arena, result)});
    doc_cell(row, (struct cell){ratio, ratio_tone(cell->median)});
    doc_cell(row, (struct cell){wording_value(result->unit, result->p99).text});
    doc_cell(row, (struct cell){ratio_with_interval(arena, cell->tail), ratio_tone(cell->tail)});
}

void view_ratios(struct block *parent, const struct ratio_table *ratios, const struct cells *names,
                 enum overflow long_names)
{
    const struct column columns[] = {
        {"", .is_left = true, .overflow = long_names},
        {"median"},
        {"95% interval", .is_minor = true},
        {"ratio (interval)"},
        {"p99", .is_labelled = true},
        {"ratio (interval)"},
    };
    if (ratios->rows.count == 0)
        return;

    struct block *table =
        doc_table(parent, NULL, (struct table){COLUMNS(columns), .is_matrix = true, .indent = 2});
    FOR_EACH (const struct ratio_row, row, &ratios->rows) {
        const char *aside = arena_format(parent->arena, "%s, %s clock", row->kind->id,
                                         result_clock_names[row->kind->clock]);
        doc_add(table,
                (struct block){BLOCK_ROW_HEADING, wording_label(row->kind), TONE_STRONG, aside});

        for (size_t i = 0; i < names->count; i++)
            add_run(table, names->items[i], &row->cells.items[i]);
    }
    doc_break(parent);
}

void view_ratio_notes(struct block *parent, const struct ratio_table *ratios)
{
    bool has[CAVEAT_COUNT] = {false};
    FOR_EACH (const struct ratio_row, row, &ratios->rows)
        FOR_EACH (const struct ratio_cell, cell, &row->cells)
            has[cell->caveat] = true;
    doc_add_each(parent, (struct block){BLOCK_SENTENCE, .tone = TONE_DIM},
                 wording_footnotes(parent->arena, has));

    if (ratios->ratio_count > 0)
        doc_say(parent, BLOCK_SENTENCE, TONE_DIM,
                "Ratios are to each result's reference. Their intervals are taken across "
                "processes, %s.",
                ratios->took_turns ? "which took turns"
                                   : "and widened because the runs did not take turns");
    if (ratios->ratio_count > 1)
        doc_say(parent, BLOCK_SENTENCE, TONE_DIM,
                "A difference counts as it does in %s: beyond the threshold, and beyond chance "
                "among all results.",
                ratios->is_scan && ratios->took_turns ? "`scan` and `ab`" : "`compare`");
}
