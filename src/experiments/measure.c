/* Keeps an experiment's samples and observations, and times launches and operations in blocks. */
#include "experiments/measure.h"

#include <math.h>

#include "experiments/runner.h"

bool open_result(struct bench *bench, struct measurement **result, size_t samples,
                 const char *id_format, ...)
{
    char id[128];
    va_list arguments;
    va_start(arguments, id_format);
    string_vformat(id, sizeof id, id_format, arguments);
    va_end(arguments);

    *result = recording_find(&bench->recording, id);
    if (!*result)
        return FAIL(bench->error, ERROR_SYSTEM, "the result %s was never declared", id);
    LIST_RESERVE(bench->arena, &(*result)->samples, samples);
    return arena_check(bench->arena, bench->error);
}

bool open_table(struct bench *bench, struct command_table **table, const char *variant,
                const char *first_name, size_t rows)
{
    *table = LIST_ADD(bench->arena, &bench->recording.tables);
    if (!*table)
        return FAIL_MEMORY(bench->error);

    (*table)->variant = variant;
    LIST_PUSH(bench->arena, &(*table)->names, first_name);
    LIST_RESERVE(bench->arena, &(*table)->rows, rows);
    return arena_check(bench->arena, bench->error);
}

static void observe_property(struct bench *bench, const char *prefix, struct property property)
{
    FOR_EACH (struct measurement, measurement, &bench->recording.measurements)
        if (string_starts_with(measurement->result.id, prefix))
            properties_set(bench->arena, &measurement->result.observed, property);
}

void observe(struct bench *bench, const char *prefix, const char *key, double value)
{
    observe_property(bench, prefix, (struct property){key, PROPERTY_NUMBER, .number = value});
}

void observe_text(struct bench *bench, const char *prefix, const char *key, const char *text)
{
    observe_property(bench, prefix, (struct property){key, PROPERTY_TEXT, text});
}

void observe_flag(struct bench *bench, const char *prefix, const char *key)
{
    observe_property(bench, prefix, (struct property){key, PROPERTY_FLAG, .number = 1});
}

void observe_delay(struct bench *bench, const char *prefix, double actual_ns)
{
    observe_text(bench, prefix, "delay_clock", bench->job->profile.delay.clock);
    observe(bench, prefix, "delay_actual_ns", actual_ns);
}

/* A delay kernel without a steady clock gets shorter when the device gets faster, so it is allowed
 * a much wider margin. */
void expect_work(const struct bench *bench, struct measurement *result, double work_ns)
{
    result->least_ns = work_ns * (bench->job->profile.delay.steady ? 0.9 : 0.25);
}

bool accept_unsupported(struct bench *bench, const char *prefix)
{
    if (bench->error->kind != ERROR_UNSUPPORTED)
        return false;
    mark_results(&bench->recording, prefix, RESULT_UNSUPPORTED,
                 arena_copy(bench->arena, bench->error->message));
    return true;
}

size_t count_of(const struct bench *bench, const char *key)
{
    return parameter_count(&bench->job->values, key);
}

struct number_set supported_points(const struct bench *bench, const char *series)
{
    struct number_set points = {0};
    FOR_EACH (const struct measurement, measurement, &bench->recording.measurements) {
        const struct result *result = &measurement->result;
        if (string_equal(result->series, series) && result->status != RESULT_UNSUPPORTED &&
            points.count < MAX_LIST_ITEMS)
            points.items[points.count++] = result->x;
    }
    return points;
}

bool open_queue(struct bench *bench, struct queue_kind kind, cl_command_queue *queue)
{
    TRY(bench_step(bench, "creating a queue"));
    return bench_queue(bench, kind, queue);
}

bool open_queues(struct bench *bench, cl_command_queue *plain, cl_command_queue *profiling)
{
    TRY(bench_step(bench, "creating queues"));
    TRY(bench_queue(bench, PLAIN_QUEUE, plain));
    return bench_queue(bench, PROFILING_QUEUE, profiling);
}

size_t rotated(const struct bench *bench, size_t turn, size_t variant_count)
{
    return (turn + bench->job->process) % variant_count;
}

bool create_chosen_kernel(struct bench *bench, const char *kernel_key, const char *delay_key,
                          cl_command_queue queue, struct kernel *kernel)
{
    if (!parameter_has(&bench->job->values, kernel_key, "delay"))
        return kernel_create_empty(bench, kernel);

    struct delay delay;
    double actual_ns = 0;
    TRY(delay_create(bench, &delay));
    TRY(delay_set_and_measure(bench, queue, &delay, (double)count_of(bench, delay_key),
                              &actual_ns));
    observe_delay(bench, "", actual_ns);

    FOR_EACH (struct measurement, result, &bench->recording.measurements)
        if (result->result.clock == ON_HOST_CLOCK && result->wait != WAIT_NONE)
            expect_work(bench, result, fmin(actual_ns, (double)count_of(bench, delay_key)));
    *kernel = delay.kernel;
    return true;
}

/* A host's speed can change within an experiment. So each result that has gained samples since the
 * last control gets that control and this one. */
static void give_out_control(struct bench *bench, double control_ns)
{
    const struct numbers *earlier = &bench->controls;
    FOR_EACH (struct measurement, measurement, &bench->recording.measurements) {
        if (measurement->samples.count == measurement->controlled_samples)
            continue;

        measurement->controlled_samples = measurement->samples.count;
        if (earlier->count > 0)
            LIST_PUSH(bench->arena, &measurement->controls, earlier->items[earlier->count - 1]);
        LIST_PUSH(bench->arena, &measurement->controls, control_ns);
    }
    LIST_PUSH(bench->arena, &bench->controls, control_ns);
}

bool between_blocks(struct bench *bench)
{
    const double control_ns = time_block_control();
    if (isnan(control_ns))
        return FAIL_MEMORY(bench->error);

    give_out_control(bench, control_ns);
    TRY(arena_check(bench->arena, bench->error));
    return !bench->job->takes_turns || bench->yield(bench->observer_data);
}

bool begin_block(struct bench *bench, cl_command_queue queue, const struct kernel *kernel,
                 bool with_events)
{
    TRY(between_blocks(bench));
    return kernel_warm_up(bench, queue, kernel, with_events);
}

bool time_launches(struct bench *bench, cl_command_queue queue, const struct kernel *kernel,
                   bool with_events, size_t count, struct measurement *out)
{
    for (size_t i = 0; i < count; i++) {
        double elapsed_ns = 0;
        TRY(kernel_time(bench, queue, kernel, event_if(bench, with_events), &elapsed_ns));
        add_sample(out, elapsed_ns);
    }
    return true;
}

bool time_each(struct bench *bench, cl_command_queue queue, const struct kernel *kernel,
               size_t count, struct measurement *out)
{
    for (size_t done = 0; done < count; done += BLOCK_LAUNCHES) {
        TRY(begin_block(bench, queue, kernel, false));
        TRY(time_launches(bench, queue, kernel, false, at_most(count - done, BLOCK_LAUNCHES), out));
    }
    return true;
}

bool time_batches(struct bench *bench, cl_command_queue queue, const struct kernel *kernel,
                  struct batches batches)
{
    TRY(bench_step(bench, "waiting after %zu launches", batches.length));
    const size_t batches_in_block = 1 + (BLOCK_LAUNCHES - 1) / batches.length;

    for (size_t batch = 0; batch < batches.count; batch++) {
        if (batch % batches_in_block == 0)
            TRY(begin_block(bench, queue, kernel, false));

        const int64_t begin_ns = clock_now_ns();
        for (size_t i = 0; i < batches.length; i++)
            TRY(kernel_enqueue(bench, queue, kernel, NULL));
        const int64_t enqueued_ns = clock_now_ns();
        TRY(queue_finish(bench, queue));
        const int64_t done_ns = clock_now_ns();

        add_sample(batches.totals, (double)(done_ns - begin_ns) / (double)batches.length);
        if (batches.enqueues)
            add_sample(batches.enqueues, (double)(enqueued_ns - begin_ns) / (double)batches.length);
        TRY(bench_pulse(bench, done_ns));
    }
    return true;
}

static MUST_CHECK bool time_once(struct bench *bench, const struct operation *operation,
                                 double *elapsed_ns)
{
    const size_t objects_before = bench->objects.count;

    const int64_t begin_ns = clock_now_ns();
    TRY(operation->run(bench, operation->subject));
    const int64_t done_ns = clock_now_ns();

    *elapsed_ns = (double)(done_ns - begin_ns);
    TRY(bench_release_since(bench, objects_before, bench->error));
    return bench_pulse(bench, done_ns);
}

bool operation_warm_up(struct bench *bench, const struct operation *operation)
{
    TRY(between_blocks(bench));
    for (size_t i = 0; i < warm_up_launches(bench); i++)
        TRY(time_once(bench, operation, &(double){0}));
    return true;
}

bool operation_time(struct bench *bench, const struct operation *operation, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double elapsed_ns = 0;
        TRY(time_once(bench, operation, &elapsed_ns));
        add_sample(operation->out, elapsed_ns);
    }
    return true;
}

bool operations_time(struct bench *bench, const struct operation *operations, size_t count,
                     size_t samples)
{
    for (size_t done = 0; done < samples; done += BLOCK_LAUNCHES) {
        for (size_t turn = 0; turn < count; turn++) {
            const struct operation *operation = &operations[rotated(bench, turn, count)];
            TRY(operation_warm_up(bench, operation));
            TRY(operation_time(bench, operation, at_most(samples - done, BLOCK_LAUNCHES)));
        }
    }
    return true;
}
