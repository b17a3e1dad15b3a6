/* One side of a comparison: the little that is kept of each report, so that a fleet fits in memory.
 */
#pragma once

#include "compare/sides/workload.h"

/* What a result is. Devices that measured the same thing share one. */
struct figure_kind {
    const char *id;
    const char *label;
    const char *experiment;
    const char *part_of;
    bool split_varies;
    bool is_within_primary; /* It is primary, or a part of one that is. */
    bool is_slope;
    bool is_batch; /* A sample is of many launches, with no wait between them. */
    bool confined;
    bool rests_on_probe; /* That found a kernel's clock, or host memory. */
    bool rests_on_delay; /* Its experiment runs the delay kernel. */
    enum result_clock clock;
    enum result_unit unit;
    enum result_role role;
    size_t method_version;
    const char *parameters; /* Spelt out, in the order of their keys. */
};

struct figure {
    const struct figure_kind *kind;
    enum result_status status;
    bool host_was_late;
    bool has_caveat;
    const char *reason;
    const char *fault;
    double median; /* As the report gives them. */
    double p99;

    /* By process, with NaN where one has none. */
    struct numbers medians;
    struct numbers tails;    /* Empty where a process has too few samples for a p99. */
    struct numbers controls; /* Between its blocks. Empty in traces and in reports of 1.0.0. */
};

LIST_TYPE(figures, struct figure);

/* Of a run's processes: two medians, and the outer quintiles of waking. Where that has two modes, a
 * median alone would hide that the host was in both. */
enum control {
    CONTROL_WAKE,
    CONTROL_ALLOCATOR,
    CONTROL_QUICK_WAKE,
    CONTROL_SLOW_WAKE,
    CONTROL_COUNT
};

/* One device in one report. */
struct run {
    const struct source *source; /* Set by hosts_gather, once sources no longer move. */
    struct identity identity;
    size_t position; /* Among the report's devices. */
    size_t vendor_id;
    bool is_trace;
    struct workload workload; /* Of a trace. */
    struct properties facts;  /* All that is listed if it changes. */
    struct strings variables; /* Those of its settings that are, as NAME=VALUE. */
    enum device_status status;
    const char *reason;
    size_t processes;
    struct strings checked; /* See struct timestamps. */
    double event_step_ns;
    double kernel_step_ns;
    double delay_ns;                /* What the delay kernel really took in a trial. */
    double controls[CONTROL_COUNT]; /* NaN where it has none. */
    struct numbers allocator_ns;    /* That control in each process. */
    struct figures figures;
};

LIST_TYPE(runs, struct run);

/* One report. */
struct source {
    const char *file;
    uint64_t fingerprint;
    const char *created;
    const char *pairing;
    const char *side;
    bool complete;
    const char *host;
    struct strings experiments;
    struct strings selectors;
    struct properties parameters;
    struct strings fixed;
    size_t processes;
    size_t samples;
    const char *pin;
    struct runs runs;
};

LIST_TYPE(sources, struct source);

struct side {
    struct sources sources;
    struct figures last_added; /* The next run shares their kinds where it can. */
};

struct sides {
    struct side base;
    struct side new;
    struct strings problems; /* Found while they were read. */
    struct strings notes;
};

/* Copies all that it keeps: the report may be freed. Check the arena afterwards. */
void side_add(struct arena *arena, struct side *side, const struct report *report,
              const char *file);

/* `hint` is where the figure is likely to be. */
const struct figure *run_find_figure(const struct run *run, const char *id, size_t hint);

/* The position of the run that was measured in pairs with this one, or the count. */
size_t runs_find_partner(const struct runs *runs, const struct run *run);

bool figure_is_usable(const struct figure *figure);
