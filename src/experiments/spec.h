/* All that is known of an experiment without OpenCL. The planner knows experiments only by this. */
#pragma once

#include "experiments/declare.h"
#include "experiments/list.h"
#include "experiments/parameter.h"

/* For parameters. */
#define MOST_SAMPLES 1e7
#define MOST_GROUP_SIZE 65536

/* For estimates: the columns of an event's row, and the launches that warm up a shape and that
 * check a delay kernel. */
#define ROW_VALUES 10.0
#define WARM_UP_LAUNCHES 3.0
#define DELAY_CHECK_LAUNCHES 10.0

/* Launches are timed in blocks of about this many, each with its own warm-up. */
enum { BLOCK_LAUNCHES = 50 };

/* No chain or batch may come near the 2 s after which Windows resets a GPU. */
#define LONGEST_BATCH_NS (600 * NS_PER_MS)

/* What one process spends on an experiment, and adds to the report. */
struct cost {
    double time_ns;
    double values;
};

/* Parameters while they are being fitted to each other, or to a device. */
struct fitting {
    struct arena *arena;
    struct properties *values;
    const struct strings *fixed; /* The keys that the user set. */
};

/* What an experiment asks of its worker. */
enum placement {
    PLACE_ANYWHERE,
    PLACE_ALONE,    /* No other worker may have the device open. */
    PLACE_APART,    /* The same, and its worker does nothing else. */
    PLACE_ONE_CORE, /* The worker is confined. Only CPU devices get it. */
};

struct experiment_spec {
    const char *name;
    const char *question;
    /* The results that answer it. Each is a list of patterns, the best first, and of the results
     * that one matches the last is taken. */
    const char *answers[2];
    size_t method_version;              /* Raise it when the figures stop being comparable. */
    const struct parameter *parameters; /* The last has no key. */
    const char *probe;                  /* One that it needs besides those that always run. */
    enum placement placement;
    bool needs_fresh_process;
    bool is_on_request;
    const char *processes_key; /* A parameter that says how many of the processes run it. */
    bool is_essential;         /* It is not dropped to fit a budget. */
    /* A part that leaves the driver slower for the rest of the process. It is a task of its own,
     * which runs after all experiments. The ids of its results start with this name. */
    const char *deferred;

    struct cost (*estimate)(const struct properties *values, const struct speed_profile *speed);

    /* Names every result, so that results keep their ids when a driver dies. */
    void (*declare)(const struct declaring *out);

    /* Rules that span several parameters. Each may be NULL. */
    void (*fit_defaults)(const struct fitting *fitting);
    void (*fit_device)(const struct fitting *fitting, const struct speed_profile *speed);
    MUST_CHECK bool (*check)(const struct properties *values, struct error *error);
};

#define DECLARE_SPEC(name) extern const struct experiment_spec name##_spec;
EXPERIMENTS(DECLARE_SPEC)

/* Keeps a count within these bounds and its own least value, unless the user set it. */
void clamp_count(const struct fitting *fitting, const char *key, double least, double most);
