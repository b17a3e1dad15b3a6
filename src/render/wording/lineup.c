#include "render/wording/lineup.h"

#include <math.h>

#include "base/string.h"
#include "model/collection.h"
#include "render/wording/report.h"
#include "render/wording/subjects.h"

/* The ends of an interval that spans more than this factor say nothing. */
#define WIDEST_INTERVAL 100

static const struct {
    const char *mark;
    const char *footnote;
} caveats[CAVEAT_COUNT] = {
    [CAVEAT_NONE] = {""},
    [CAVEAT_LATE_HOST] = {"*", "Includes waiting for the host."},
    [CAVEAT_STAMPS] = {"†", "This driver's stamps mean something else here: see its note."},
    [CAVEAT_OTHER_MEASUREMENT] = {"‡", "Measured with other parameters, or by another method."},
    [CAVEAT_OTHER_SPLIT] = {"§", "No ratio: drivers differ in what they call submit."},
};

struct number_text wording_marked_median(const struct result *result, enum caveat caveat)
{
    if (!result)
        return (struct number_text){"-"};
    return number_with_unit(wording_median(result), caveats[caveat].mark);
}

struct strings wording_footnotes(struct arena *arena, const bool has[CAVEAT_COUNT])
{
    struct strings footnotes = {0};
    for (size_t i = 0; i < CAVEAT_COUNT; i++)
        if (has[i] && caveats[i].footnote)
            LIST_PUSH(arena, &footnotes,
                      arena_format(arena, "%s %s", caveats[i].mark, caveats[i].footnote));
    return footnotes;
}

static struct number_text factor_text(double factor)
{
    if (factor >= 0.0995 && factor < 9.995)
        return number_fixed(factor, 2);
    return number_rounded(factor);
}

const char *wording_ratio(struct arena *arena, struct ratio ratio)
{
    if (isnan(ratio.value))
        return "";
    return arena_format(arena, "×%s", factor_text(ratio.value).text);
}

const char *wording_ratio_with_interval(struct arena *arena, struct ratio ratio)
{
    if (isnan(ratio.low))
        return wording_ratio(arena, ratio);
    if (ratio.low < 1 && ratio.high > 1 && ratio.high > WIDEST_INTERVAL * ratio.low)
        return arena_format(arena, "%s (too noisy)", wording_ratio(arena, ratio));
    return arena_format(arena, "%s (%s–%s)", wording_ratio(arena, ratio),
                        factor_text(ratio.low).text, factor_text(ratio.high).text);
}

const char *wording_result(struct arena *arena, const struct result *result)
{
    return arena_format(arena, "%s (%s, %s clock)", wording_label(result), result->id,
                        result_clock_names[result->clock]);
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

/* NULL where no result counts. */
static const char *standing_of(struct arena *arena, const struct ratio_table *lineup,
                               const struct strings *names, size_t entrant)
{
    size_t compared = 0;
    size_t counts[DIRECTION_COUNT] = {0};
    FOR_EACH (const struct ratio_row, row, &lineup->rows) {
        const struct ratio *ratio = &row->cells.items[entrant].median;
        if (counts_in_standings(row) && !isnan(ratio->value)) {
            compared++;
            counts[ratio->direction]++;
        }
    }
    if (compared == 0)
        return NULL;

    const char *tallies = JOIN_KNOWN(arena, ", ", tally(arena, "slower", counts[DIRECTION_HIGHER]),
                                     tally(arena, "faster", counts[DIRECTION_LOWER]),
                                     tally(arena, "not told apart", counts[DIRECTION_UNCLEAR]));
    return arena_format(arena, "%s against %s, of %zu primary result%s: %s.", names->items[entrant],
                        names->items[0], compared, wording_plural(compared), tallies);
}

struct strings wording_standings(struct arena *arena, const struct ratio_table *lineup,
                                 const struct strings *names)
{
    struct strings standings = {0};
    for (size_t entrant = 1; entrant < lineup->runs.count; entrant++) {
        const char *standing = standing_of(arena, lineup, names, entrant);
        if (standing)
            LIST_PUSH(arena, &standings, standing);
    }
    return standings;
}

static const char *describe_intervals(const struct ratio_table *lineup)
{
    if (!lineup->took_turns)
        return "Their 95% intervals are taken across processes, and widened because the runs "
               "did not take turns.";
    return "Their 95% intervals are taken across processes, which took turns.";
}

struct strings wording_lineup_notes(struct arena *arena, const struct ratio_table *lineup)
{
    bool has[CAVEAT_COUNT] = {false};
    FOR_EACH (const struct ratio_row, row, &lineup->rows)
        FOR_EACH (const struct ratio_cell, cell, &row->cells)
            has[cell->caveat] = true;

    struct strings notes = wording_footnotes(arena, has);
    if (lineup->ratio_count > 0)
        LIST_PUSH(arena, &notes,
                  arena_format(arena, "Ratios are to each result's reference. %s",
                               describe_intervals(lineup)));
    if (lineup->ratio_count > 1)
        LIST_PUSH(arena, &notes,
                  arena_format(arena,
                               "A difference counts only if it is beyond chance among all %zu "
                               "ratios of medians.",
                               lineup->ratio_count));
    return notes;
}

struct strings wording_scan_warnings(struct arena *arena, const struct subject *subject)
{
    struct strings warnings = {0};

    FOR_EACH (const struct variant, variant, &subject->variants) {
        const struct run *run = variant_latest(variant);
        if (run->device->status != DEVICE_OK)
            LIST_PUSH(arena, &warnings,
                      arena_format(arena, "%s: %s", variant->name,
                                   wording_device_status(arena, run->device)));

        FOR_EACH (const struct setup_change, change, &variant->confounders)
            LIST_PUSH(arena, &warnings,
                      arena_format(arena, "%s: %s differs too: %s → %s", variant->name,
                                   change->what, change->before, change->after));
    }
    return warnings;
}

struct strings wording_stand_ins(struct arena *arena, const struct subjects *subjects)
{
    struct strings notes = {0};
    FOR_EACH (const struct subject, subject, subjects)
        if (subject->variants.count > 1)
            LIST_PUSH(arena, &notes,
                      arena_format(arena, "%s stands here with its latest run: %s.",
                                   subject->unique_name, wording_latest_variant(subject)));
    return notes;
}

const char *wording_caveat(enum caveat caveat)
{
    return caveats[caveat].footnote;
}

struct strings wording_variant_names(struct arena *arena, const struct subject *subject)
{
    struct strings names = {0};
    FOR_EACH (const struct variant, variant, &subject->variants)
        LIST_PUSH(arena, &names, variant->name);
    return names;
}
