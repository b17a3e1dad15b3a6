/* What the experiments' timed parts share. */
#pragma once

#include "device/kernel.h"
#include "experiments/spec.h"

/* Each gets a bench whose recording names the results already. The bench releases the OpenCL
 * objects, so it may return anywhere. */
struct experiment_method {
    MUST_CHECK bool (*measure)(struct bench *bench);
    MUST_CHECK bool (*measure_deferred)(struct bench *bench);
};

#define DECLARE_METHOD(name) extern const struct experiment_method name##_method;
EXPERIMENTS(DECLARE_METHOD)

/* Finds a declared result and makes room for `samples` more, so that adding them allocates nothing.
 */
MUST_CHECK bool open_result(struct bench *bench, struct measurement **result, size_t samples,
                            const char *id_format, ...) PRINTF_LIKE(4, 5);

static inline void add_sample(struct measurement *result, double value)
{
    result->samples.items[result->samples.count++] = value;
}

/* Adds a table with room for `rows`. It moves when the next one is opened. */
MUST_CHECK bool open_table(struct bench *bench, struct command_table **table, const char *variant,
                           const char *first_name, size_t rows);

/* These act on the results whose ids start with `prefix`. */
void observe(struct bench *bench, const char *prefix, const char *key, double value);
void observe_text(struct bench *bench, const char *prefix, const char *key, const char *text);
void observe_flag(struct bench *bench, const char *prefix, const char *key);
void observe_delay(struct bench *bench, const char *prefix, double actual_ns);

/* Each sample of the result waits for delay kernels of this length, and cannot be much shorter. */
void expect_work(const struct bench *bench, struct measurement *result, double work_ns);

/* After a failure. One that only means that the device cannot do this becomes those results'
 * status; any other is passed on. */
MUST_CHECK bool accept_unsupported(struct bench *bench, const char *prefix);

size_t count_of(const struct bench *bench, const char *key);

/* Variants start from another one in each process, so that none always goes first. */
size_t rotated(const struct bench *bench, size_t turn, size_t variant_count);

/* The empty or the delay kernel, as the two parameters say. */
MUST_CHECK bool create_chosen_kernel(struct bench *bench, const char *kernel_key,
                                     const char *delay_key, cl_command_queue queue,
                                     struct kernel *kernel);

/* Call it every millisecond or so, with the device idle. It times the controls, and in `ab` the
 * other side takes its turn, so warm up afterwards. begin_block does both. */
MUST_CHECK bool between_blocks(struct bench *bench);
MUST_CHECK bool begin_block(struct bench *bench, cl_command_queue queue,
                            const struct kernel *kernel, bool with_events);

/* Launches and waits `count` times: in a row, or with time_each in blocks. */
MUST_CHECK bool time_launches(struct bench *bench, cl_command_queue queue,
                              const struct kernel *kernel, size_t count, struct measurement *out);
MUST_CHECK bool time_each(struct bench *bench, cl_command_queue queue, const struct kernel *kernel,
                          size_t count, struct measurement *out);

struct batches {
    size_t count;
    size_t length;
    struct measurement *totals;   /* Per launch. */
    struct measurement *enqueues; /* The same without the wait; may be NULL. */
};

/* Waits once after each batch of launches. */
MUST_CHECK bool time_batches(struct bench *bench, cl_command_queue queue,
                             const struct kernel *kernel, struct batches batches);
