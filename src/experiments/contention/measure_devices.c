/* Two devices in one context: what a dependency between them costs, and whether they overlap. */
#include <math.h>

#include "experiments/contention/measure_parts.h"
#include "experiments/measure_operation.h"

enum { MOST_DEVICES = 256 };

struct chain {
    const struct kernel *kernel;
    cl_command_queue first;
    cl_command_queue second;
};

struct side {
    cl_command_queue queue;
    struct delay delay;
};

/* Another of the platform's that is of the same type, and so can run the same delay kernel. */
static MUST_CHECK bool find_second_device(struct bench *bench, cl_device_id *second)
{
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    TRY(bench_platform(bench, &platform));
    TRY(CL_CALL(bench->error, clGetDeviceInfo, bench->device, CL_DEVICE_TYPE, sizeof type, &type,
                NULL));

    cl_device_id devices[MOST_DEVICES] = {0};
    type &= ~(cl_device_type)CL_DEVICE_TYPE_DEFAULT;
    TRY(CL_CALL(bench->error, clGetDeviceIDs, platform, type, MOST_DEVICES, devices, NULL));

    *second = devices[0] == bench->device ? devices[1] : devices[0];
    if (!*second)
        return FAIL(bench->error, ERROR_UNSUPPORTED,
                    "the platform has no other device of its type");
    return true;
}

static MUST_CHECK bool run_chain(struct bench *bench, void *subject)
{
    const struct chain *chain = subject;
    cl_event event = NULL;
    TRY(kernel_enqueue(bench, chain->first, chain->kernel, &event));
    TRY(bench_adopt(bench, (struct object){OBJECT_EVENT, event}, "the launch", CL_SUCCESS));
    TRY(queue_flush(bench, chain->first));

    TRY(kernel_enqueue_after(bench, chain->second, chain->kernel, &event, NULL));
    return queue_finish(bench, chain->second);
}

static MUST_CHECK bool time_chains(struct bench *bench, const struct side sides[2])
{
    struct kernel kernel;
    struct chain within = {&kernel, sides[0].queue};
    struct chain across = {&kernel, sides[0].queue, sides[1].queue};
    TRY(kernel_create_empty(bench, &kernel));
    TRY(bench_queue(bench, PLAIN_QUEUE, &within.second));

    const size_t samples = count_of(bench, "contention.samples");
    struct operation operations[] = {{run_chain, &within}, {run_chain, &across}};
    TRY(open_result(bench, &operations[0].out, samples, "contention.two_queues"));
    TRY(open_result(bench, &operations[1].out, samples, "contention.two_devices"));

    TRY(bench_step(bench, "timing dependencies between two devices"));
    return operations_time(bench, operations, COUNT_OF(operations), samples);
}

static MUST_CHECK bool time_at_once(struct bench *bench, const struct side *sides, size_t count,
                                    double *elapsed_ns)
{
    const int64_t begin_ns = clock_now_ns();
    for (const struct side *side = sides; side < sides + count; side++) {
        TRY(kernel_enqueue(bench, side->queue, &side->delay.kernel, NULL));
        TRY(queue_flush(bench, side->queue));
    }
    for (const struct side *side = sides; side < sides + count; side++)
        TRY(queue_finish_flushed(bench, side->queue));
    const int64_t done_ns = clock_now_ns();

    *elapsed_ns = (double)(done_ns - begin_ns);
    return bench_pulse(bench, done_ns);
}

static MUST_CHECK bool time_overlap(struct bench *bench, const struct side sides[2])
{
    const size_t samples = count_of(bench, "contention.long_samples");
    struct measurement *out;
    TRY(open_result(bench, &out, samples, "contention.two_devices_at_once"));
    TRY(bench_step(bench, "running two devices at once"));
    TRY(time_at_once(bench, sides, 2, &(double){0}));

    for (size_t i = 0; i < samples; i++) {
        double alone_ns[2] = {0};
        double together_ns = 0;
        TRY(time_at_once(bench, &sides[0], 1, &alone_ns[0]));
        TRY(time_at_once(bench, &sides[1], 1, &alone_ns[1]));
        TRY(time_at_once(bench, sides, 2, &together_ns));
        add_sample(out, together_ns / fmax(alone_ns[0], alone_ns[1]));
    }
    return true;
}

static MUST_CHECK bool measure_in_shared_context(struct bench *bench)
{
    TRY(bench_step(bench, "creating a context of two devices"));
    TRY(bench_connect(bench));

    struct side sides[2];
    for (size_t i = 0; i < 2; i++) {
        TRY(bench_queue(bench, (struct queue_kind){.is_on_second_device = i == 1},
                        &sides[i].queue));
        TRY(delay_create(bench, &sides[i].delay));
        TRY(delay_set_duration(bench, &sides[i].delay,
                               (double)count_of(bench, "contention.delay")));
    }

    TRY(time_chains(bench, sides));
    return time_overlap(bench, sides);
}

bool measure_two_devices(struct bench *bench)
{
    cl_device_id second = NULL;
    TRY(find_second_device(bench, &second));
    TRY(bench_close(bench, bench->error));

    bench->second_device = second;
    const bool succeeded = measure_in_shared_context(bench);
    bench->second_device = NULL;
    return succeeded && bench_close(bench, bench->error);
}
