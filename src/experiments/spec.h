/* An experiment is a folder of two files. spec.c holds all that is known of it without OpenCL: its
 * parameters, what it costs, which results it has, and the advice that follows from them. measure.c
 * (see measure.h) makes the timed calls. So cllatency can plan a sweep, and name the results that a
 * crashed worker never sent, without loading a driver.
 *
 * This header is what a spec.c needs. */
#pragma once

#include "experiments/list.h"
#include "experiments/parameter.h"
#include "findings/findings.h"
#include "model/job.h"
#include "model/recording.h"

/* Where a spec declares its results. */
struct declaring {
    struct arena *arena;
    const struct job *job; /* Its profile has what probing found, which may be nothing. */
    const struct properties *values;
    struct recording *recording;
    struct properties *defining; /* For what defines the results besides their parameters. */
};

/* One result; docs/report-format.md explains the fields. Those left at zero mean a secondary result
 * in nanoseconds by the host clock, whose samples end with clFinish and are added by measure.c. */
struct declaration {
    const char *id;
    const char *label;
    const char *description;
    enum result_clock clock;
    enum result_unit unit;
    enum result_role role;
    bool leads;
    enum wait_way wait; /* What ends a sample, if the host's clock has a part in it. */
    const char *part_of;
    bool split_varies;
    const char *idle_after;
    const char *series;
    double x;
    const char *x_unit; /* Without it, x is ignored. */
    double commands;    /* In an iteration of a loop, if it is of one. */
    enum result_status status;
    const char *reason;           /* It is ignored if the status is RESULT_OK. */
    struct derivation derivation; /* How analysis is to make the samples, if it does. */
};

void declare(const struct declaring *out, struct declaration declaration);

/* As in DECLARE(out, "sync.each", "wait after each", "A launch and clFinish", .series = "sync"). */
#define DECLARE(out, ...) declare(out, (struct declaration){__VA_ARGS__})

/* Formats an id or a label. */
#define FORMAT(out, ...) arena_format((out)->arena, __VA_ARGS__)

/* As in "1 buffer" and "4 buffers". */
const char *counted(const struct declaring *out, double count, const char *noun);

/* One sample from every row of a table. */
struct derivation each_row(const char *variant, enum stamp from, enum stamp to);

/* Marks the results whose ids start with `prefix` as unsupported, if the driver would cut a delay
 * kernel of this length short. */
void require_delay(const struct declaring *out, const char *prefix, double delay_ns);

/* Gives a status to the results whose ids start with `prefix`, unless they have one. */
void mark_results(struct recording *recording, const char *prefix, enum result_status status,
                  const char *reason);

/* A launch that is split into phases by its stamps, as in `launch` and `cold`. */
struct phased_launch {
    const char *variant;  /* The table of its rows. */
    const char *whole_id; /* The round trip, which the phases are parts of. */
    const char *prefix;   /* Of the phases' ids. */
    size_t period;        /* Only the first of every `period` rows counts. */
    bool is_info;
};

void declare_phases(const struct declaring *out, struct phased_launch launch);

/* The type, use and bounds of the parameters that many experiments have. */
#define MOST_SAMPLES 1e7
#define SAMPLE_COUNT TYPE_COUNT, USE_SAMPLES, 1, MOST_SAMPLES
#define GROUP_SIZE TYPE_COUNT, USE_DEFINES, 1, 65536
#define DELAY_FROM(least_ns) TYPE_DURATION, USE_DEFINES, (least_ns), LONGEST_DELAY_NS

/* For estimates: the values in one event's row, the launches that warm up a shape of launch, and
 * those that check a delay kernel. */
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
    /* The two results that answer the question. Each is a list of patterns, the best first. Where a
     * pattern matches several results, the last of them is taken. */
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

    /* A pattern for the ids of results in which the host or the device has had time to fall asleep.
     * How deeply they sleep can change for minutes, and no control shows it. */
    const char *after_pause;

    struct cost (*estimate)(const struct properties *values, const struct speed_profile *speed);

    /* Names every result, so that results keep their ids when a driver dies. */
    void (*declare)(const struct declaring *out);

    /* Gives advice from the results. It may be NULL. */
    void (*find)(const struct finder *finder);

    /* Rules that span several parameters. Each may be NULL. */
    void (*fit_defaults)(const struct fitting *fitting);
    void (*fit_device)(const struct fitting *fitting, const struct speed_profile *speed);
    MUST_CHECK bool (*check)(const struct properties *values, struct error *error);
};

#define DECLARE_SPEC(name) extern const struct experiment_spec name##_spec;
EXPERIMENTS(DECLARE_SPEC)
