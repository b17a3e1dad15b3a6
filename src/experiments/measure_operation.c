#include "experiments/measure_operation.h"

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
