/* Runs side by side, result by result: several devices, or the variants of one. */
#pragma once

#include "compare/collection/ratio.h"
#include "compare/collection/subjects.h"

struct entrant {
    const char *name;
    struct run run;
    const char *distinction; /* Of a device. */
};

/* Why a figure has no ratio, although it has statistics. */
enum hindrance {
    HINDRANCE_NONE,
    HINDRANCE_LATE_HOST,
    HINDRANCE_CAVEAT,
    HINDRANCE_OTHER_MEASUREMENT,
    HINDRANCE_OTHER_SPLIT,
    HINDRANCE_COUNT,
};

struct cell {
    const struct result *result; /* NULL where it was not measured. */
    enum hindrance hindrance;
    bool is_reference; /* The first of its row that others can be held against. */
    struct ratio median;
    struct ratio tail;
};

LIST_TYPE(entrants, struct entrant);
LIST_TYPE(cells, struct cell);

struct lineup_row {
    const struct result *kind; /* For its id, label, clock and unit. */
    struct cells cells;        /* One for each entrant. */
};

LIST_TYPE(lineup_rows, struct lineup_row);

struct lineup {
    struct entrants entrants;
    struct lineup_rows rows;
    size_t ratio_count;            /* Of medians, in all rows. */
    const struct subject *scanned; /* Whose variants the entrants are; NULL if they are devices. */
};

/* Each subject's latest run. It has no rows yet. */
struct lineup lineup_of_devices(struct arena *arena, const struct subjects *subjects);

/* Each variant's latest run, with a row for each primary result that the factors may affect. */
struct lineup lineup_of_variants(struct arena *arena, const struct subject *subject);

bool lineup_has_row(const struct lineup *lineup, const char *id);

/* Adds a row for results with the id of `kind`, unless there is one, or too many. */
void lineup_add_row(struct arena *arena, struct lineup *lineup, const struct result *kind);

/* For every result that is primary in some entrant. The one that leads comes first. */
void lineup_add_primary_rows(struct arena *arena, struct lineup *lineup);

/* What keeps a result from being held against any other. It may be NULL. */
enum hindrance hindrance_of(const struct result *result);

static inline bool cell_has_figures(const struct cell *cell)
{
    return cell->result && cell->result->status == RESULT_OK;
}
