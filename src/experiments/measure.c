#include "experiments/measure.h"

#include <math.h>

#include "base/string.h"
#include "experiments/controls.h"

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

/* Without a steady clock the kernel gets shorter when the device gets faster. */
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

/* A host's speed can change within an experiment, so a result gets the controls around its own
 * blocks. */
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
                   size_t count, struct measurement *out)
{
    for (size_t i = 0; i < count; i++) {
        double elapsed_ns = 0;
        TRY(kernel_time(bench, queue, kernel, NULL, &elapsed_ns));
        add_sample(out, elapsed_ns);
    }
    return true;
}

bool time_each(struct bench *bench, cl_command_queue queue, const struct kernel *kernel,
               size_t count, struct measurement *out)
{
    for (size_t done = 0; done < count; done += BLOCK_LAUNCHES) {
        TRY(begin_block(bench, queue, kernel, false));
        TRY(time_launches(bench, queue, kernel, at_most(count - done, BLOCK_LAUNCHES), out));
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
