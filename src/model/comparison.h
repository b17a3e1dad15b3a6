/* The outcome of holding new reports against a baseline. docs/regressions.md explains it. */
#pragma once

#include "model/result.h"

#define COMPARISON_FORMAT "cllatency-comparison"
enum { COMPARISON_FORMAT_VERSION = 1 };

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
    enum statistic statistic;
    enum result_role role;
    enum result_clock clock;
    enum result_unit unit;
    double base;
    double new;
    double delta;
    double delta_low; /* The intervals hold 90%: each bound is a one-sided test at 5%. */
    double delta_high;
    double ratio;
    double ratio_low;
    double ratio_high;
    enum verdict verdict;
    const char *reason;

    /* The rest is not saved. */
    struct numbers base_values; /* The statistic in each process; none for a model. */
    struct numbers new_values;
    double host_drift; /* The logarithm of the ratio that the host's drift could explain. */
    double floor;      /* The least change that the clock can show. */
};

/* A fact that differs between the sides. NULL is absent. */
struct change {
    const char *key;
    const char *base;
    const char *new;
};

LIST_TYPE(compared_results, struct compared_result);
LIST_TYPE(changes, struct change);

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
    struct compared_results results;
    bool has_namesake; /* Of its host, name and address. Not saved. */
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

struct comparison {
    const char *format;
    size_t format_version;
    enum verdict verdict;
    double threshold; /* 0.1 is 10%. */
    bool complete;    /* False if there are problems. */
    bool conclusive;  /* No primary median is inconclusive. */
    struct strings problems;
    struct strings notes;
    struct compared_models models;
    struct compared_devices devices;
};

extern const char *const verdict_names[];
extern const char *const statistic_names[];
extern const struct shape compared_result_shape;
extern const struct shape comparison_shape;

/* Regressed, missing or failed. */
bool verdict_is_bad(enum verdict verdict);

/* Regressed or improved. */
bool compared_result_changed(const struct compared_result *result);

/* Whether it makes the comparison fail, which an `info` result never does. */
bool compared_result_fails(const struct compared_result *result);

const struct compared_result *compared_results_find(const struct compared_results *results,
                                                    const char *id, enum statistic statistic);

/* Whether a figure got worse, as opposed to something having gone or failed. */
bool comparison_measured_regression(const struct comparison *comparison);
