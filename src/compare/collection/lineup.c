#include "compare/collection/lineup.h"

#include <math.h>

#include "base/string.h"

enum { MOST_ROWS = 32 };

enum hindrance hindrance_of(const struct result *result)
{
    if (!result || result->status != RESULT_OK)
        return HINDRANCE_NONE;
    if (result_has_caveat(result))
        return HINDRANCE_CAVEAT;
    return result_host_was_late(result) ? HINDRANCE_LATE_HOST : HINDRANCE_NONE;
}

static bool can_have_ratio(const struct cell *cell)
{
    return cell_has_figures(cell) && cell->hindrance == HINDRANCE_NONE &&
           !properties_flag(&cell->result->observed, BELOW_STEP_KEY);
}

static void hold_against(struct arena *arena, const struct lineup *lineup, struct cell *cell,
                         struct observation base, struct observation new)
{
    const bool has_its_parameters =
        lineup->scanned || properties_equal(&base.result->parameters, &new.result->parameters);
    if (!has_its_parameters || !results_are_alike(base.result, new.result)) {
        cell->hindrance = HINDRANCE_OTHER_MEASUREMENT;
        return;
    }

    if (new.result->split_varies &&
        !string_equal(base.run.device->identity.platform, new.run.device->identity.platform)) {
        cell->hindrance = HINDRANCE_OTHER_SPLIT;
        return;
    }

    cell->median = ratio_of_medians(arena, base, new);
    cell->tail = ratio_of_tails(arena, base, new);
}

static struct cells cells_of(struct arena *arena, const struct lineup *lineup, const char *id)
{
    struct cells cells = {0};
    struct observation reference = {0};

    FOR_EACH (const struct entrant, entrant, &lineup->entrants) {
        const struct observation own = {entrant->run,
                                        results_find(&entrant->run.device->results, id)};
        struct cell cell = {own.result, hindrance_of(own.result), .median = NO_RATIO,
                            .tail = NO_RATIO};

        if (can_have_ratio(&cell) && reference.result) {
            hold_against(arena, lineup, &cell, reference, own);
        } else if (can_have_ratio(&cell)) {
            cell.is_reference = true;
            reference = own;
        }
        LIST_PUSH(arena, &cells, cell);
    }
    return cells;
}

bool lineup_has_row(const struct lineup *lineup, const char *id)
{
    FOR_EACH (const struct lineup_row, row, &lineup->rows)
        if (string_equal(row->kind->id, id))
            return true;
    return false;
}

void lineup_add_row(struct arena *arena, struct lineup *lineup, const struct result *kind)
{
    if (lineup_has_row(lineup, kind->id) || lineup->rows.count == MOST_ROWS)
        return;

    const struct lineup_row row = {kind, cells_of(arena, lineup, kind->id)};
    if (arena->failed)
        return;

    LIST_PUSH(arena, &lineup->rows, row);
    FOR_EACH (const struct cell, cell, &row.cells)
        if (!isnan(cell->median.value))
            lineup->ratio_count++;
}

/* Without factors, all results are of interest. */
static bool is_affected(const struct factors *factors, const struct run *run,
                        const struct result *result)
{
    FOR_EACH (const struct factor, factor, factors)
        if (factor_may_affect(factor, &run->report->plan, result))
            return true;
    return factors->count == 0;
}

enum prominence { PROMINENCE_ANY, PROMINENCE_PRIMARY, PROMINENCE_LEADING };

static enum prominence prominence_of(const struct result *result)
{
    if (result->leads)
        return PROMINENCE_LEADING;
    return result->role == ROLE_PRIMARY ? PROMINENCE_PRIMARY : PROMINENCE_ANY;
}

static void add_rows(struct arena *arena, struct lineup *lineup, const struct factors *factors,
                     enum prominence least)
{
    FOR_EACH (const struct entrant, entrant, &lineup->entrants)
        FOR_EACH (const struct result, result, &entrant->run.device->results)
            if (result->status == RESULT_OK && prominence_of(result) >= least &&
                is_affected(factors, &entrant->run, result))
                lineup_add_row(arena, lineup, result);
}

/* Where none is primary, all stand in. */
static void add_prominent_rows(struct arena *arena, struct lineup *lineup,
                               const struct factors *factors)
{
    add_rows(arena, lineup, factors, PROMINENCE_LEADING);
    add_rows(arena, lineup, factors, PROMINENCE_PRIMARY);
    if (lineup->rows.count == 0)
        add_rows(arena, lineup, factors, PROMINENCE_ANY);
}

void lineup_add_primary_rows(struct arena *arena, struct lineup *lineup)
{
    add_prominent_rows(arena, lineup, &(struct factors){0});
}

struct lineup lineup_of_devices(struct arena *arena, const struct subjects *subjects)
{
    struct lineup lineup = {0};
    FOR_EACH (const struct subject, subject, subjects)
        LIST_PUSH(arena, &lineup.entrants,
                  ((struct entrant){subject->unique_name,
                                    {subject->report, subject->device},
                                    subject->distinction}));
    return lineup;
}

struct lineup lineup_of_variants(struct arena *arena, const struct subject *subject)
{
    struct lineup lineup = {.scanned = subject};
    FOR_EACH (const struct variant, variant, &subject->variants)
        LIST_PUSH(arena, &lineup.entrants,
                  ((struct entrant){variant->name, *variant_latest(variant)}));

    add_prominent_rows(arena, &lineup, &subject->factors);
    return lineup;
}
