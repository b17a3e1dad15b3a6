/* The one judge. `compare`, `check`, `ab`, `scan`, `report` and histories all ask it whether a
 * result changed between two sets of runs. docs/comparison-method.md has a worked example.
 *
 * Each process gives one value. The change is the difference of the trimmed means of their
 * logarithms, and its error is the scatter of whatever was repeated: pairs of processes that took
 * turns, or else processes and runs (estimate.c).
 *
 * Runs at different times meet the host in different states. A control, fixed work that is timed
 * beside the result, shows some of that, and is divided out. The rest could pass for a change. So
 * a change counts only beyond an allowance, the most that the host is known to move such a result
 * (noise.c). Evidence shrinks the allowance: taking turns removes it, and a control that shares the
 * host's state, or several runs a side, cut it to what the controls have moved.
 *
 * The verdict then follows from the interval alone (verdict.c). */
#pragma once

#include "analysis/statistics/statistics.h"
#include "compare/compare.h"
#include "compare/runs.h"

/* The chances of a false regression, 1% in all. Bonferroni's correction shares each evenly among
 * its tests. */
#define PRIMARY_ERROR_RATE 0.005
#define OTHERS_ERROR_RATE 0.0025
#define MODEL_ERROR_RATE 0.0025

/* What it takes for a change to count. */
struct criteria {
    double threshold;
    double primary_alpha; /* The chance of a false alarm in one primary median, */
    double other_alpha;   /* and in any other test. */
    bool may_grow;        /* More runs may follow, and be judged again. */
};

/* For the results of `device` that match one of the patterns `only`, or for all if there are none.
 * `comparisons` is the number of devices, or of pairs of variants, that share the error rates. */
struct criteria criteria_for(const struct device_report *device, const struct strings *only,
                             double threshold, size_t comparisons);

/* For `count` runs that are all held against each other, on each of so many `devices`. */
struct criteria criteria_among(const struct device_report *device, double threshold, size_t count,
                               size_t devices);

struct estimate {
    struct shift shift;
    size_t replicates; /* Processes of the side with fewer, pairs, or hosts. */
    bool is_paired;

    /* Logarithms. */
    double allowance;   /* The host, or the delay kernel's calibration, may explain so much. */
    double host_change; /* Of the control; NaN for none. */
    double host_error;  /* The part of the error that comes from dividing it out; signed. */
};

struct hypothesis_test {
    struct estimate estimate;
    double threshold;
    double floor;    /* No smaller change counts; in the result's unit. */
    double alpha;    /* This test's share of an error rate. */
    size_t analyses; /* How often the data may be judged as they grow. They share all errors. */
};

/* Describes the result, and has no figures yet. */
struct compared_result compared_result_of(const struct result *kind, enum statistic statistic);

/* Fills in the figures, the interval, the verdict and its reason, for the result's id and
 * statistic. Each side counts the runs that measured it as the side's latest did; that the two
 * sides measured the same thing is for the caller to say. Gives the test, which has no replicates
 * if a side has no figure. Lists that the result keeps are in `arena`. */
struct hypothesis_test judge_runs(struct arena *arena, const struct runs *base,
                                  const struct runs *new, const struct criteria *criteria,
                                  struct compared_result *result);

/* What other hosts with the same model of device have of a result: one figure a host. */
struct peer_spread {
    size_t hosts;
    double lower_quartile;
    double median;
    double upper_quartile;
    const struct result_group *results; /* Those of all hosts' devices. */
};

/* Whether the result is out of line with them (peers.c). All figures are positive. */
enum verdict judge_among_peers(struct arena *scratch, const struct device_report *device,
                               const struct result *result, struct peer_spread peers,
                               const struct criteria *criteria);

/* The last step of both, for a result that brings its base and new figures. */
void judge(const struct hypothesis_test *test, struct compared_result *result);

/* The median time of a control that processes take before they load a driver, new over base, as a
 * logarithm. NaN where a side lacks it. */
double control_change(struct arena *scratch, const struct runs *base, const struct runs *new,
                      const char *key);

/* The rest is what the files of this folder offer each other. */

/* Two machines with one model of GPU and one driver have differed by a third. */
#define OTHER_HOST_SWING 1.35

/* No smaller change counts, by the result's clock and by the whole that it is part of. */
double result_floor(const struct device_report *device, const struct result *result);

/* What one side has of a result. The lists have an entry for each run that counts. */
struct series {
    const struct result *latest;
    struct runs runs;
    struct number_lists values;   /* The statistic in each process. */
    struct number_lists controls; /* Those between its blocks, in each process. */
    struct numbers figures;       /* The statistic as the run's report gives it. */
};

struct evidence {
    enum statistic statistic;
    struct series base;
    struct series new;
};

struct estimate estimate_change(struct arena *scratch, const struct evidence *evidence);

/* How a result moves from one run to another when the driver stays the same. */
struct noise {
    struct slope power; /* The result goes with this power of its control. */
    struct run_noise between_runs;
    double swing;       /* The host's state can move it by this factor, beyond all of the above, */
    double busy_swing;  /* and by this one where other programs compete for the CPUs. */
    bool is_controlled; /* The controls move whenever that state does. */
    double state_s;     /* A state can last so long, so runs within that time count as one. */
};

struct noise noise_of(const struct device_report *device, const struct result *result,
                      enum statistic statistic);

/* Whether its experiment runs the delay kernel. */
bool result_rests_on_delay(const struct device_report *device, const struct result *result);
