/* The driver's change in one result of one device, at the highest level that was replicated: pairs
 * of processes, or runs with the host's change taken out. */
#pragma once

#include "analysis/statistics/shift.h"
#include "compare/sides/pairing.h"

/* Of the controls of whole processes, as logarithms of new over base. */
struct drift {
    double of_control[CONTROL_COUNT]; /* NaN where a side lacks the control. */
    double largest;                   /* Of their sizes. */
    double of_delay;                  /* Of the delay kernel's calibration. */
};

struct estimate {
    struct shift shift;
    size_t replicates; /* Processes of the side with fewer, pairs, or hosts. */
    bool is_rough;     /* Its error is assumed, so it needs no replicates. */

    /* Logarithms. */
    double jump;        /* No smaller change is ever sure. */
    double calibration; /* The delay kernel's change, which may pass for the driver's. */
    double host_change; /* Of the control, which has been taken out; NaN for none. */
    double host_error;  /* The part of the error that comes from a change of the host; signed. */
};

struct drift drift_between(struct arena *scratch, const struct pair *pair);

/* What one side has of a result. The lists have an entry for each run that measured it alike. */
struct series {
    struct runs runs;
    struct number_lists values;   /* The statistic in each process. */
    struct number_lists controls; /* Those between its blocks, in each process. */
    struct numbers figures;       /* The statistic as the run's report gives it. */
};

struct evidence {
    const struct figure_kind *kind;
    enum statistic statistic;
    struct series base;
    struct series new;
};

/* `hint` is as for run_find_figure. */
struct evidence evidence_gather(struct arena *scratch, const struct pair *pair,
                                const struct figure_kind *kind, enum statistic statistic,
                                size_t hint);

/* The values of all its processes in one list, without the missing ones. */
struct numbers series_pooled(struct arena *arena, const struct series *series);

struct estimate estimate_change(struct arena *scratch, const struct pair *pair,
                                const struct drift *drift, const struct evidence *evidence);

/* For evidence whose controls are the result's peers. */
struct estimate estimate_against_peers(struct arena *scratch, const struct pair *pair,
                                       const struct evidence *evidence);

/* For the spans of too few traces to show their own scatter. Only a large change is sure. */
struct estimate estimate_from_few_spans(const struct evidence *evidence);

/* The change as it was measured, with only the noise of the processes. */
struct shift estimate_as_measured(struct arena *scratch, const struct evidence *evidence);
