/* One figure with its distribution. It describes itself, so nothing needs to parse its id. */
#pragma once

#include "model/shape.h"

enum result_clock { ON_HOST_CLOCK, ON_EVENT_CLOCK, ON_KERNEL_CLOCK };
/* Only comparisons have the last, for the counts of a trace. */
enum result_unit { UNIT_NS, UNIT_RATIO, UNIT_BYTES, UNIT_NUMBER };
enum result_role { ROLE_SECONDARY, ROLE_PRIMARY, ROLE_INFO };
enum result_status {
    RESULT_OK,
    RESULT_UNSUPPORTED,
    RESULT_SKIPPED,
    RESULT_UNTRUSTED,
    RESULT_FAILED
};

/* Keys of `observed` that more than one module knows. */
#define HOST_LATE_KEY "host_late_share"
#define LAUNCHES_KEY "launches" /* In the batch or chain that a sample is of. */
#define COMMANDS_KEY "commands" /* In one iteration of a workload. */

/* Beside a kernel's START to END: the same for a kernel that does nothing. */
#define EMPTY_RUN_KEY "empty_run_ns"
#define HOST_MEMORY_KEY "host_memory"
#define CAVEAT_KEY "caveat"   /* This driver's stamps mean something else here. */
#define CROWDED_KEY "crowded" /* It was made to compete, so stalls are to be expected. */
#define BELOW_STEP_KEY "below_step"
#define FIT_KEY "fit" /* "intercept" or "slope" of a line through the result's series. */

/* The fault of a host time whose wait returned before the work had ended. */
#define EARLY_RETURN "early_return"

/* A frame of the stack on which a traced program makes a call. */
struct site {
    const char *function;
    const char *file;
    double line;
    const char *library;
    const char *offset;
    size_t depth; /* 0 begins a stack. */
    bool own;     /* It is the user's code, and not an installed library's. */
};

LIST_TYPE(sites, struct site);

struct result {
    const char *id;
    const char *experiment;
    size_t method_version;
    const char *label; /* A few words, for a row or an axis. */
    const char *description;
    struct properties parameters;
    struct properties observed;
    enum result_clock clock;
    enum result_unit unit;
    enum result_role role;
    bool leads;             /* It is the first figure of a summary. */
    const char *part_of;    /* The result that this one and its siblings add up to. */
    bool split_varies;      /* Drivers differ in how they share the whole among these parts. */
    bool confined;          /* Its worker, with all threads of the driver, had one core. */
    const char *idle_after; /* For idle time in a pipeline: the kind of step before it. */
    const char *series;     /* Results that belong in one chart. */
    double x;               /* The place on that chart's axis, if it is a curve. */
    const char *x_unit;
    enum result_status status;
    const char *reason;
    const char *fault; /* The one that made it untrusted, or NULL. */
    size_t count;
    size_t excluded;
    struct properties excluded_by; /* Counts by fault. */
    double min;
    double median;
    double mean;
    double p90;
    double p99;
    double max;
    double median_low;
    double median_high;
    struct numbers process_medians;
    struct numbers process_p99s;
    struct numbers process_controls; /* The host's time for fixed work, between the blocks. */
    struct number_lists samples;
    struct sites sites; /* Of a trace: where the program most often makes these calls. */
};

LIST_TYPE(results, struct result);

extern const char *const result_clock_names[];
extern const char *const result_unit_names[];
extern const char *const result_role_names[];
extern const char *const result_status_names[];
extern const struct shape result_shape;

const struct result *results_find(const struct results *results, const char *id);

/* Whether the host fell behind the device, so that a gap includes waiting for the host. */
bool result_host_was_late(const struct result *result);

bool result_has_caveat(const struct result *result);

/* Whether each process has samples enough for a p99 of its own. */
bool result_has_tails(const struct result *result);

/* NULL unless it is there and has statistics. */
const struct result *results_find_ok(const struct results *results, const char *id);

extern const struct shape site_shape;

/* The frames from `first` up to the next stack's. */
struct sites sites_stack_at(const struct sites *frames, size_t first);

/* As in "step (solver.c:40) from main (main.c:12)". Stacks are joined by "; and in ". */
const char *sites_describe(struct arena *arena, const struct sites *sites);
