/* What a set of reports shows, as plain data: compare/collection/ computes it, and render/ shows
 * it. Everything points into the reports, and lives in the arena that built it.
 *
 * A run is one device in one report. The runs of one device, with an experiment in common, are a
 * subject. The parameters and settings in which a subject's runs differ are its factors, and the
 * runs that agree in all of them are a variant. So several subjects stand side by side, several
 * variants of a subject are a scan, and several runs of a variant are a history. */
#pragma once

#include <math.h>

#include "model/summary.h"

/* A driver's version or library is a factor only where two took turns, as in `ab`. */
enum factor_kind { FACTOR_PARAMETER, FACTOR_SETTING, FACTOR_DRIVER, FACTOR_LIBRARY };

struct factor {
    const char *key;
    enum factor_kind kind;
    bool is_duration; /* Its values are nanoseconds. */
};

LIST_TYPE(factors, struct factor);

struct run {
    const struct report *report;
    const struct device_report *device;
};

LIST_TYPE(runs, struct run);

enum direction { DIRECTION_UNCLEAR, DIRECTION_HIGHER, DIRECTION_LOWER, DIRECTION_COUNT };

/* One run's figure over another's, with the judge's interval. Any of the three may be NaN. */
struct ratio {
    double value;
    double low;
    double high;
    enum direction direction; /* Clear only where the judge finds a change. */
};

#define NO_RATIO ((struct ratio){NAN, NAN, NAN})

struct ratio_cell {
    const struct result *result; /* NULL where it was not measured. */
    enum caveat caveat;          /* Why it has no ratio, although it has statistics. */
    bool is_reference;           /* The first of its row that others can be held against. */
    struct ratio median;
    struct ratio tail;
};

LIST_TYPE(ratio_cells, struct ratio_cell);

struct ratio_row {
    const struct result *kind; /* For its id, label, clock and unit. */
    struct ratio_cells cells;  /* One for each run. */
};

LIST_TYPE(ratio_rows, struct ratio_row);

/* Runs side by side, result by result: several devices, or the variants of one. */
struct ratio_table {
    struct runs runs;
    struct ratio_rows rows;
    size_t ratio_count; /* Of medians, in all rows. */
    bool is_scan;       /* The runs are variants, so their parameters may differ. */
    bool took_turns;    /* They met the same host, so the intervals allow for no drift. */
};

/* A fact of the set-up that differs between two runs. */
struct setup_change {
    const char *what; /* As in "Driver". */
    const char *before;
    const char *after;
    bool is_of_driver;
};

/* From one level to the next. Each figure is the median of its level's runs. */
struct lasting_step {
    size_t run; /* The first on the new level. */
    double before;
    double after;
    double host_ratio; /* Of the host's time for fixed work; NaN if unknown. */
};

LIST_TYPE(setup_changes, struct setup_change);
LIST_TYPE(lasting_steps, struct lasting_step);

/* One result from run to run. */
struct time_series {
    const struct result *latest;
    struct result_group points; /* One for each run; NULL where it has nothing comparable. */
    struct lasting_steps steps;
    const struct result *first; /* The first point that is not NULL. */
    struct ratio overall;       /* The last run over that point. */
};

/* A run before which the set-up changed, or at which a result steps. */
struct change_point {
    size_t run;
    struct setup_changes changes;
    bool has_step;
};

LIST_TYPE(time_series_list, struct time_series);
LIST_TYPE(change_points, struct change_point);

struct history {
    struct runs runs;
    struct time_series_list series; /* Of the results that have ever been primary. */
    struct change_points change_points;
    size_t changes_left_out; /* Of the changes without a step, only the latest are listed. */
    size_t fewest_runs;      /* That could show a lasting step. */
};

struct variant {
    struct strings values; /* One for each factor of its subject; NULL where it is not set. */
    struct runs runs;      /* Oldest first, and never empty. */
    struct strings labels; /* The same values for people, as in "launch.delay=100 µs". */
    const char *name;      /* Those labels together, or "default". */
    const char *choices;   /* All that was set, whether it varies or not, as in "A=1,B=2". */
    struct setup_changes confounders; /* What else differs from the first variant. */
    struct history history;           /* Empty if it has one run. */
};

LIST_TYPE(variants, struct variant);

struct subject {
    size_t number;
    struct runs runs;            /* Oldest first. */
    const struct report *report; /* Of the latest run, as are the next two. */
    const struct device_report *device;
    struct device_summary *summary;
    struct factors factors;
    struct variants variants; /* By their values: unset, then numbers, then texts. */
    struct ratio_table scan;  /* Of each variant's latest run. Empty if there is one variant. */

    /* The latest report of its host that should have had it, if that lacks it. Else NULL. */
    const struct report *missing_from;

    const char *name;        /* Says so if it is simulated. */
    const char *unique_name; /* With what tells it from others of that name. */
    const char *distinction; /* What tells it from those, and its platform and driver. */
    bool shares_device;      /* Another subject is the same device in other experiments. */
};

LIST_TYPE(subjects, struct subject);
LIST_TYPE(report_group, const struct report *);

/* One primary result across the hosts of a model. */
struct spread {
    const struct result *kind;
    struct numbers figures; /* One a host, ascending; never empty. */
    double lower_quartile;
    double median;
    double upper_quartile;
};

LIST_TYPE(spreads, struct spread);
LIST_TYPE(subject_group, const struct subject *);

/* The devices of a fleet that are each other's peers. */
struct model {
    const char *name;
    struct subject_group members;
    size_t hosts;
    struct strings drivers;
    struct spreads spreads;
};

LIST_TYPE(models, struct model);

/* Reports are a fleet where one model is on five hosts or more. Else this is empty. */
struct fleet {
    struct models models;
    struct subject_group odd; /* The slowest first. */
    size_t hosts;
};

struct collection {
    struct report_summaries reports; /* In the order given. */
    struct factors factors;          /* Those that vary among all runs, of whatever device. */

    /* The rest is empty unless the runs were grouped. */
    struct subjects subjects; /* In the order in which they were first given. */
    struct fleet fleet;

    /* Of each subject's latest run, unless they are a fleet. */
    struct ratio_table primary_results;
    struct ratio_table other_results; /* The phases of a launch, and each experiment's answers. */

    /* A host's latest report, where a driver listed no device and no subject says which is lost. */
    struct report_group failed_listings;
};

static inline void subject_group_add(struct arena *arena, struct subject_group *group,
                                     const struct subject *subject)
{
    if (list_reserve(arena, group, sizeof(const struct subject *), 1))
        group->items[group->count++] = subject;
}

static inline const struct run *variant_latest(const struct variant *variant)
{
    return &variant->runs.items[variant->runs.count - 1];
}

static inline bool ratio_cell_has_figures(const struct ratio_cell *cell)
{
    return cell->result && cell->result->status == RESULT_OK;
}

/* NULL unless it steps at that run. */
static inline const struct lasting_step *time_series_step_at(const struct time_series *series,
                                                             size_t run)
{
    FOR_EACH (const struct lasting_step, step, &series->steps)
        if (step->run == run)
            return step;
    return NULL;
}
