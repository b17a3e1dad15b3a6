/* What an experiment's measure.c needs: room for samples, and the usual timing loops.
 *
 * Launches are timed in blocks of about 50. Between two blocks the device is idle, and the worker
 * times a control: fixed work that involves no driver, and shows how fast the host is just then. It
 * may also hand the device to another worker (sweep/turns.h). So each block begins with a few
 * launches that are not kept. */
#pragma once

#include "device/kernel.h"
#include "experiments/spec.h"

/* Each function gets a bench whose recording already names the results. The bench releases the
 * OpenCL objects, so the function may return anywhere. */
struct experiment_method {
    MUST_CHECK bool (*measure)(struct bench *bench);
    MUST_CHECK bool (*measure_deferred)(struct bench *bench); /* If the spec names such a part. */
};

#define DECLARE_METHOD(name) extern const struct experiment_method name##_method;
EXPERIMENTS(DECLARE_METHOD)

/* Finds a declared result and makes room for more samples, so that add_sample allocates nothing. */
MUST_CHECK bool open_result(struct bench *bench, struct measurement **result, size_t samples,
                            const char *id_format, ...) PRINTF_LIKE(4, 5);

static inline void add_sample(struct measurement *result, double value)
{
    result->samples.items[result->samples.count++] = value;
}

/* Adds a table with room for `rows`. It moves when the next one is opened. */
MUST_CHECK bool open_table(struct bench *bench, struct command_table **table, const char *variant,
                           const char *first_name, size_t rows);

/* These add a fact to `observed`, in the results whose ids start with `prefix`. */
void observe(struct bench *bench, const char *prefix, const char *key, double value);
void observe_text(struct bench *bench, const char *prefix, const char *key, const char *text);
void observe_flag(struct bench *bench, const char *prefix, const char *key);
void observe_delay(struct bench *bench, const char *prefix, double actual_ns);

/* Each sample of the result waits for delay kernels of this length, and cannot be much shorter. */
void expect_work(const struct bench *bench, struct measurement *result, double work_ns);

/* Call it after a failure. If that only means that the device cannot do this, the results whose ids
 * start with `prefix` become unsupported, and it returns true. Any other failure is passed on. */
MUST_CHECK bool accept_unsupported(struct bench *bench, const char *prefix);

/* The value of a parameter that is a count or a duration. */
size_t count_of(const struct bench *bench, const char *key);

/* The x of each result in a series, but for those that were declared unsupported. */
struct number_set supported_points(const struct bench *bench, const char *series);

/* bench_queue, as a step of its own. open_queues makes one without profiling and one with it. */
MUST_CHECK bool open_queue(struct bench *bench, struct queue_kind kind, cl_command_queue *queue);
MUST_CHECK bool open_queues(struct bench *bench, cl_command_queue *plain,
                            cl_command_queue *profiling);

/* Which variant is to run in this turn. Each process starts from another one, so that none always
 * goes first. */
size_t rotated(const struct bench *bench, size_t turn, size_t variant_count);

/* The empty or the delay kernel, as the two parameters say. */
MUST_CHECK bool create_chosen_kernel(struct bench *bench, const char *kernel_key,
                                     const char *delay_key, cl_command_queue queue,
                                     struct kernel *kernel);

/* Call it about every millisecond, with the device idle, and warm up afterwards. begin_block does
 * both. */
MUST_CHECK bool between_blocks(struct bench *bench);
MUST_CHECK bool begin_block(struct bench *bench, cl_command_queue queue,
                            const struct kernel *kernel, bool with_events);

/* These launch and wait `count` times: time_launches in a row, and time_each in blocks. */
MUST_CHECK bool time_launches(struct bench *bench, cl_command_queue queue,
                              const struct kernel *kernel, bool with_events, size_t count,
                              struct measurement *out);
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

/* Any piece of work that is simply timed by the host clock, such as a transfer. */
struct operation {
    /* The timed calls, up to the end of the wait. Objects that they make are released untimed. */
    MUST_CHECK bool (*run)(struct bench *bench, void *subject);
    void *subject;
    struct measurement *out; /* With room for all samples. */
};

/* The two parts of a block, for a caller that has something to do between them. */
MUST_CHECK bool operation_warm_up(struct bench *bench, const struct operation *operation);
MUST_CHECK bool operation_time(struct bench *bench, const struct operation *operation,
                               size_t count);

/* Takes `samples` of each operation. They alternate block by block, so that a drift of the host
 * affects them alike. */
MUST_CHECK bool operations_time(struct bench *bench, const struct operation *operations,
                                size_t count, size_t samples);
