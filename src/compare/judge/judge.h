/* From the results of two sides to an estimate of the change, and from that to a verdict. */
#pragma once

#include "analysis/statistics/statistics.h"
#include "compare/compare.h"
#include "compare/runs.h"

/* A device that worked on both sides. */
struct pair {
    const struct subject *base;
    const struct subject *new;
    bool is_paired;  /* Each of its runs was measured in pairs with one of the other side. */
    size_t position; /* Among the comparison's devices. */
};

LIST_TYPE(pairs, struct pair);

enum control {
    CONTROL_WAKE,
    CONTROL_ALLOCATOR,
    CONTROL_QUICK_WAKE,
    CONTROL_SLOW_WAKE,
    CONTROL_COUNT
};

const struct run *runs_find_partner(const struct runs *runs, const struct run *run);
bool result_rests_on_delay(const struct device_report *device, const struct result *result);
bool result_is_slope(const struct result *result);
double clock_floor(const struct device_report *base, const struct device_report *new,
                   const struct result *kind);
struct compared_result compared_result_of(const struct result *kind, enum statistic statistic);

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
    const struct result *kind;
    enum statistic statistic;
    struct series base;
    struct series new;
};

struct evidence evidence_gather(struct arena *scratch, const struct pair *pair,
                                const struct result *kind, enum statistic statistic);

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

/* The chances of a false regression, 1% in all. Bonferroni's correction shares each evenly among
 * its family's tests. */
#define DECISIVE_ERROR_RATE 0.005
#define OTHERS_ERROR_RATE 0.0025
#define MODEL_ERROR_RATE 0.0025

struct hypothesis_test {
    struct estimate estimate;
    double threshold;
    double floor; /* No smaller change counts; in the result's unit. */
    double alpha; /* This test's share of an error rate. */
    size_t
        analyses; /* How often the data may be judged as they grow. The looks share all errors. */
};

/* The result brings its base and new figures. This fills in its other numbers, its verdict and its
 * reason. */
void judge(const struct hypothesis_test *test, struct compared_result *result);

/* Whether a change as measured is surely twofold, and one that would count. */
bool judge_has_doubled(const struct hypothesis_test *test, const struct shift *measured);
/* The error of one process's control. And that of a power that is fitted within runs, where a few
 * processes may give all the spread, when it is applied between them. */
#define CONTROL_NOISE 0.025
#define FIT_ERROR 0.2

struct noise {
    struct slope power; /* The result goes with this power of the controls. */
    struct run_noise between_runs;
    double spill; /* Error for each unit by which any control's logarithm has moved. */
    double jump;  /* Now and then it moves by up to this factor, and nothing shows why. */
};

struct noise noise_of(const struct device_report *device, const struct result *kind,
                      enum statistic statistic);

/* Of a CPU device's result, if its controls are its peers. */
struct noise noise_among_peers(void);

/* Where the controls were not timed between blocks, or not on the same host, they say less. */
struct noise noise_with_weak_controls(struct noise noise);
bool peers_use_as_controls(struct arena *scratch, struct evidence *evidence);
