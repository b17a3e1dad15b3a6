/* The outcome of holding new reports against a baseline. docs/regressions.md explains it. */
#pragma once

#include "model/report.h"

#define COMPARISON_FORMAT "cllatency-comparison"
enum { COMPARISON_FORMAT_VERSION = 1 };

/* The experiment, and the id of the device, in the reports of a program that `ab` timed. */
#define PROGRAM_EXPERIMENT "program"

enum verdict {
    VERDICT_NOT_COMPARED,
    VERDICT_REGRESSED,
    VERDICT_IMPROVED,
    VERDICT_UNCHANGED,
    VERDICT_INCONCLUSIVE,
    VERDICT_MISSING,
    VERDICT_FAILED,
    VERDICT_COUNT
};
enum statistic { STATISTIC_MEDIAN, STATISTIC_P99 };

/* Numbers are NaN where nothing was compared; ratios also where a value is not positive. */
struct compared_result {
    const char *id;
    const char *label;
    const char *experiment;
    enum statistic statistic;
    enum result_role role;
    enum result_clock clock;
    enum result_unit unit;
    bool decisive; /* The device is unchanged only if all such results are. */

    /* As measured. */
    double base;
    double new;
    double delta;
    double delta_low;
    double delta_high;
    double ratio;
    double ratio_low;
    double ratio_high;

    /* The driver's change, with the host's taken out. This interval gives the verdict. */
    double judged_ratio;
    double judged_low;
    double judged_high;
    enum verdict verdict;
    const char *reason;

    /* The rest is not saved. */
    struct numbers base_values; /* The statistic in each process; none for a model. */
    struct numbers new_values;
    double variance;        /* Of the logarithm of the judged ratio; else NaN. */
    double host_error;      /* See struct estimate. */
    double floor;           /* No smaller change counts. */
    double resolution;      /* See struct compared_device. Only a decisive result has one. */
    bool is_grossly_slower; /* As measured. That is no pass, whatever the host may explain. */
    bool is_count;          /* Of what a traced program did. It is exact. */
    bool is_of_commands;    /* See struct comparison. */
    bool explains_span;     /* Of a trace: it is `info` only because the span decides. */
};

/* A fact that differs between the sides. NULL is absent. */
struct change {
    const char *key;
    const char *base;
    const char *new;
};

/* How often a traced program did something, as the median of each side's runs. */
struct compared_count {
    const char *key;
    double base;
    double new;
};

LIST_TYPE(compared_results, struct compared_result);
LIST_TYPE(changes, struct change);
LIST_TYPE(compared_counts, struct compared_count);

/* Empty unless both sides are traces. */
struct workload_changes {
    struct compared_counts counts;
    struct strings kernels_gone;
    struct strings kernels_added;
    struct strings findings_gone;
    struct strings findings_added;
};

struct compared_device {
    const char *host;
    const char *id;
    const char *name;
    const char *uuid;
    const char *pci;
    bool simulated;
    struct strings base_files;
    struct strings new_files;
    size_t base_processes;
    size_t new_processes;
    enum verdict verdict;
    const char *reason;
    struct changes changed;
    const char *moved_most; /* The id of the phase whose median moved most in time, or NULL. */
    struct properties host_controls; /* For each control, new over base. */
    double host_ratio; /* The host's own time for fixed work, new over base; NaN for pairs. */
    bool paired;       /* Its processes were measured in pairs, by `ab`. */
    double resolution; /* The least slowdown that would probably have shown, as a ratio. */
    struct workload_changes workload;
    struct compared_results results;

    /* The rest is not saved. */
    bool has_same_driver;
    bool rests_on_one_core;
    bool has_namesake; /* Of its host, name and address. */
};

/* All devices of one name in a fleet, with hosts as the replicates. */
struct compared_model {
    const char *name;
    bool simulated;
    size_t hosts;
    enum verdict verdict;
    struct compared_results results;
};

LIST_TYPE(compared_devices, struct compared_device);
LIST_TYPE(compared_models, struct compared_model);

/* A parameter of the results of two commands, as opposed to one program. */
#define SHELL_KEY "shell"

/* In a step, for a program and its arguments. */
#define PROGRAM_PLACEHOLDER "PROGRAM"

/* A command that somebody else can run. */
struct step {
    const char *remark;   /* What it needs, as in "With driver 1.0"; or NULL. */
    struct strings words; /* Not quoted. */
};

LIST_TYPE(steps, struct step);

struct comparison {
    const char *format;
    size_t format_version;
    enum verdict verdict;
    double threshold; /* 0.1 is 10%. */
    bool complete;    /* False if there are problems. */
    bool conclusive;  /* No decisive result is inconclusive. */
    struct strings problems;
    struct strings warnings;
    struct strings notes;
    struct compared_models models;
    struct compared_devices devices;

    /* The rest is not saved. */
    bool is_undecided;   /* The exit status says so. */
    bool is_of_commands; /* Two shell commands were timed, and no device is in question. */
    bool is_of_counts;   /* Only the counts of traces decided. */
    struct steps reproduction;
    struct reports origins; /* Those of both sides. */
};

extern const char *const verdict_names[];
extern const char *const statistic_names[];
extern const struct shape compared_result_shape;
extern const struct shape compared_device_shape;
extern const struct shape comparison_shape;

/* Regressed, missing or failed. */
bool verdict_is_bad(enum verdict verdict);

/* A decisive result whose two sides are not of the same thing. It leaves the verdict open. */
bool compared_result_is_blind(const struct compared_result *result);

/* An `info` result of a trace, such as one kernel's. */
bool compared_result_is_trace_detail(const struct compared_result *result);

/* Whether it stands for a program that `ab` timed, and for no device. */
bool compared_device_is_program(const struct compared_device *device);

/* Regressed or improved. */
bool compared_result_changed(const struct compared_result *result);

/* Whether it makes the comparison fail, which an `info` result never does. */
bool compared_result_fails(const struct compared_result *result);

const struct compared_result *compared_results_find(const struct compared_results *results,
                                                    const char *id, enum statistic statistic);

/* Where all are of one host. NULL if there is none. */
const struct compared_device *comparison_find_device(const struct comparison *comparison,
                                                     const char *id);

/* Whether a figure got worse, as opposed to something having gone or failed. */
bool comparison_measured_regression(const struct comparison *comparison);
