/* What an experiment is, and the helpers that experiments share. */
#pragma once

#include "device/delay.h"
#include "experiments/parameter.h"

struct experiment {
    const char *name; /* As in the catalog. */
    /* Names every result. It may read the job but not the device, so that results have names
     * even where the driver is dead. */
    void (*declare)(struct bench *bench, struct recording *recording);
    bool (*measure)(struct bench *bench, struct recording *recording);
    bool (*measure_epilogue)(struct bench *bench, struct recording *recording);
};

extern const struct experiment cold_experiment;
extern const struct experiment launch_experiment;
extern const struct experiment sync_experiment;
extern const struct experiment observer_experiment;
extern const struct experiment grid_experiment;
extern const struct experiment gap_experiment;
extern const struct experiment pipeline_experiment;
extern const struct experiment idle_experiment;

/* Zero means: host clock, nanoseconds, secondary, samples added by the experiment. */
struct declaration {
    const char *label;
    const char *description;
    enum result_clock clock;
    enum result_unit unit;
    enum result_role role;
    const char *part_of;
    bool split_varies;
    const char *series;
    double x;
    const char *x_unit; /* With it, x counts. */
    enum result_status status;
    const char *reason;
    struct derivation derivation;
};

void declare(struct bench *bench, struct recording *recording, struct declaration declaration,
             const char *id_format, ...) PRINTF_LIKE(4, 5);

/* One sample from every row of a table. */
struct derivation each_row(const char *variant, enum stamp from, enum stamp to);

/* A declared result, with room for `samples` more, or NULL with the bench's error set. */
struct measurement *open_result(struct bench *bench, struct recording *recording, size_t samples,
                                const char *id_format, ...) PRINTF_LIKE(4, 5);

static inline void add_sample(struct measurement *measurement, double value)
{
    measurement->samples.items[measurement->samples.count++] = value;
}

/* A table with room for `rows`, or NULL likewise. It moves when the next one is opened. */
struct command_table *open_table(struct bench *bench, struct recording *recording,
                                 const char *variant, const char *first_name, size_t rows);

/* These act on the results whose ids start with `prefix`. */
void mark_results(struct recording *recording, const char *prefix, enum result_status status,
                  const char *reason);
void observe(struct bench *bench, struct recording *recording, const char *prefix, const char *key,
             double value);
void observe_delay(struct bench *bench, struct recording *recording, const char *prefix,
                   double actual_ns);

size_t count_of(const struct bench *bench, const char *key);

/* Variants start from another one in each process, so that none always goes first. */
size_t rotated(const struct bench *bench, size_t turn, size_t variant_count);

/* The empty or the delay kernel, as the experiment's `kernel` and `delay` parameters say. */
MUST_CHECK bool create_chosen_kernel(struct bench *bench, struct recording *recording,
                                     cl_command_queue queue, struct kernel *kernel);

/* Launches and waits `count` times. */
MUST_CHECK bool time_launches(struct bench *bench, cl_command_queue queue,
                              const struct kernel *kernel, size_t count, struct measurement *out);
