/* Runs side by side, result by result: several devices, or the variants of one. */
#include <math.h>

#include "base/string.h"
#include "compare/collection/internal.h"

enum { MOST_ROWS = 32 };

static bool can_have_ratio(const struct ratio_cell *cell)
{
    return ratio_cell_has_figures(cell) && cell->caveat == CAVEAT_NONE &&
           !properties_flag(&cell->result->observed, BELOW_STEP_KEY);
}

struct criteria default_criteria(const struct device_report *device, size_t comparisons)
{
    return criteria_for(device, &(struct strings){0}, DEFAULT_THRESHOLD, comparisons);
}

struct ratio ratio_between(struct arena *arena, struct runs base, struct runs new,
                           const struct result *kind, enum statistic statistic,
                           const struct criteria *criteria)
{
    struct compared_result change = compared_result_of(kind, statistic);
    const struct hypothesis_test test = judge_runs(arena, &base, &new, criteria, &change);

    /* Pairs need no correction for the host, and say more than the two medians do. */
    struct ratio ratio = {change.ratio, change.ratio_low, change.ratio_high};
    if (test.estimate.is_paired)
        ratio = (struct ratio){change.judged_ratio, change.judged_low, change.judged_high};
    if (compared_result_changed(&change))
        ratio.direction = change.verdict == VERDICT_REGRESSED ? DIRECTION_HIGHER : DIRECTION_LOWER;
    return ratio;
}

struct observation {
    struct run run;
    const struct result *result;
};

/* Those of the command that compares such runs: `scan` for its own, and else `compare`. */
static struct criteria criteria_of(const struct ratio_table *table, const struct run *base)
{
    const struct report *report = base->report;
    const bool is_from_scan = table->is_scan && report->pairing && !report->side;
    if (is_from_scan)
        return criteria_among(base->device, DEFAULT_SCAN_THRESHOLD, table->runs.count,
                              report->devices.count);
    return default_criteria(base->device, table->runs.count - 1);
}

/* With too few samples there is no interval, but the figures still have a ratio. */
static struct ratio ratio_of(struct arena *arena, const struct criteria *criteria,
                             struct observation base, struct observation new,
                             enum statistic statistic)
{
    struct ratio ratio =
        ratio_between(arena, (struct runs){&base.run, 1}, (struct runs){&new.run, 1}, base.result,
                      statistic, criteria);

    const bool is_tail = statistic == STATISTIC_P99;
    const double before = is_tail ? base.result->p99 : base.result->median;
    const double after = is_tail ? new.result->p99 : new.result->median;
    if (!(before > 0 && after > 0 && isfinite(after / before)))
        return NO_RATIO;
    if (isnan(ratio.low))
        ratio.value = after / before;
    return ratio;
}

static void hold_against(struct arena *arena, const struct ratio_table *table,
                         struct ratio_cell *cell, struct observation base, struct observation new)
{
    const bool has_its_parameters =
        table->is_scan || properties_equal(&base.result->parameters, &new.result->parameters);
    if (!has_its_parameters || !results_are_alike(base.result, new.result)) {
        cell->caveat = CAVEAT_OTHER_MEASUREMENT;
        return;
    }

    if (new.result->split_varies &&
        !string_equal(base.run.device->identity.platform, new.run.device->identity.platform)) {
        cell->caveat = CAVEAT_OTHER_SPLIT;
        return;
    }

    const struct criteria criteria = criteria_of(table, &base.run);
    cell->median = ratio_of(arena, &criteria, base, new, STATISTIC_MEDIAN);
    cell->tail = ratio_of(arena, &criteria, base, new, STATISTIC_P99);
}

static struct ratio_cells cells_of(struct arena *arena, const struct ratio_table *table,
                                   const char *id)
{
    struct ratio_cells cells = {0};
    struct observation reference = {0};

    FOR_EACH (const struct run, run, &table->runs) {
        const struct observation own = {*run, results_find(&run->device->results, id)};
        struct ratio_cell cell = {own.result, result_caveat(own.result), .median = NO_RATIO,
                                  .tail = NO_RATIO};

        if (can_have_ratio(&cell) && reference.result) {
            hold_against(arena, table, &cell, reference, own);
        } else if (can_have_ratio(&cell)) {
            cell.is_reference = true;
            reference = own;
        }
        LIST_PUSH(arena, &cells, cell);
    }
    return cells;
}

static bool has_row(const struct ratio_table *table, const char *id)
{
    FOR_EACH (const struct ratio_row, row, &table->rows)
        if (string_equal(row->kind->id, id))
            return true;
    return false;
}

/* Adds a row for results with the id of `kind`, unless there is one, or too many. */
static void add_row(struct arena *arena, struct ratio_table *table, const struct result *kind)
{
    if (has_row(table, kind->id) || table->rows.count == MOST_ROWS)
        return;

    const struct ratio_row row = {kind, cells_of(arena, table, kind->id)};
    if (arena->failed)
        return;

    LIST_PUSH(arena, &table->rows, row);
    FOR_EACH (const struct ratio_cell, cell, &row.cells)
        if (!isnan(cell->median.value))
            table->ratio_count++;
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

static void add_rows(struct arena *arena, struct ratio_table *table, const struct factors *factors,
                     enum prominence least)
{
    FOR_EACH (const struct run, run, &table->runs)
        FOR_EACH (const struct result, result, &run->device->results)
            if (result->status == RESULT_OK && prominence_of(result) >= least &&
                is_affected(factors, run, result))
                add_row(arena, table, result);
}

/* Where none is primary, all stand in. */
static void add_prominent_rows(struct arena *arena, struct ratio_table *table,
                               const struct factors *factors)
{
    add_rows(arena, table, factors, PROMINENCE_LEADING);
    add_rows(arena, table, factors, PROMINENCE_PRIMARY);
    if (table->rows.count == 0)
        add_rows(arena, table, factors, PROMINENCE_ANY);
}

static void finish(struct ratio_table *table)
{
    table->took_turns = true;
    FOR_EACH (const struct run, run, &table->runs)
        if (run->report != table->runs.items[0].report)
            table->took_turns &= runs_took_turns(&table->runs.items[0], run);
}

struct ratio_table ratio_table_of_variants(struct arena *arena, const struct subject *subject)
{
    struct ratio_table table = {.is_scan = true};
    FOR_EACH (const struct variant, variant, &subject->variants)
        LIST_PUSH(arena, &table.runs, *variant_latest(variant));

    add_prominent_rows(arena, &table, &subject->factors);
    finish(&table);
    return table;
}

struct ratio_table ratio_table_of_subjects(struct arena *arena, const struct subjects *subjects)
{
    struct ratio_table table = {0};
    FOR_EACH (const struct subject, subject, subjects)
        LIST_PUSH(arena, &table.runs, ((struct run){subject->report, subject->device}));

    add_prominent_rows(arena, &table, &(struct factors){0});
    finish(&table);
    return table;
}

/* The phases of its launch, and the answers of the experiments that this release knows. */
static struct result_group other_results_of(struct arena *arena,
                                            const struct device_summary *summary)
{
    struct result_group others = {0};
    if (summary->headline)
        others = result_leaves(arena, &summary->device->results, summary->headline);

    FOR_EACH (const struct experiment_summary, experiment, &summary->experiments)
        for (size_t i = 0; i < COUNT_OF(experiment->answers); i++)
            if (experiment->question && experiment->answers[i])
                result_group_add(arena, &others, experiment->answers[i]);
    return others;
}

struct ratio_table ratio_table_of_others(struct arena *arena, const struct subjects *subjects,
                                         const struct ratio_table *primary)
{
    struct ratio_table table = {primary->runs};
    FOR_EACH (const struct subject, subject, subjects) {
        const struct result_group others = other_results_of(arena, subject->summary);
        FOR_EACH (const struct result *, result, &others)
            if ((*result)->status == RESULT_OK && !has_row(primary, (*result)->id))
                add_row(arena, &table, *result);
    }

    finish(&table);
    return table;
}
