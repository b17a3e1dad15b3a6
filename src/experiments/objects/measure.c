/* What it costs to make an object. Drivers put off much of that until its first use. */
#include "device/kernel.h"
#include "experiments/measure_operation.h"
#include "experiments/objects/measure_live.h"

struct fresh_objects {
    cl_command_queue queue;
    struct kernel empty;
    cl_program program; /* The empty kernel's. */
    struct copy copy;
    size_t bytes; /* Of a fresh buffer. */
};

static MUST_CHECK bool create_kernel(struct bench *bench, void *subject)
{
    const struct fresh_objects *objects = subject;
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(objects->program, "empty", &status);
    return bench_adopt(bench, (struct object){OBJECT_KERNEL, kernel}, "clCreateKernel", status);
}

static MUST_CHECK bool create_queue(struct bench *bench, void *subject)
{
    (void)subject;
    return bench_queue(bench, PLAIN_QUEUE, &(cl_command_queue){NULL});
}

static MUST_CHECK bool use_fresh_queue(struct bench *bench, void *subject)
{
    const struct fresh_objects *objects = subject;
    const size_t objects_before = bench->objects.count;

    cl_command_queue queue;
    TRY(bench_queue(bench, PLAIN_QUEUE, &queue));
    TRY(kernel_enqueue(bench, queue, &objects->empty, NULL));
    TRY(queue_finish(bench, queue));
    return bench_release_since(bench, objects_before, bench->error);
}

static MUST_CHECK bool use_fresh_buffer(struct bench *bench, void *subject)
{
    const struct fresh_objects *objects = subject;
    const struct kernel *kernel = &objects->copy.kernel;
    const size_t objects_before = bench->objects.count;

    cl_mem buffer;
    TRY(bench_buffer(bench, objects->bytes, NULL, &buffer));
    TRY(CL_CALL(bench->error, clSetKernelArg, kernel->handle, 1, sizeof(cl_mem), &buffer));
    TRY(kernel_enqueue(bench, objects->queue, kernel, NULL));
    TRY(queue_finish(bench, objects->queue));
    return bench_release_since(bench, objects_before, bench->error);
}

static MUST_CHECK bool time_result(struct bench *bench, struct operation operation, const char *id)
{
    const size_t samples = count_of(bench, "objects.samples");
    TRY(open_result(bench, &operation.out, samples, "%s", id));
    TRY(bench_step(bench, "%s", operation.out->result.label));

    if (!operations_time(bench, &operation, 1, samples))
        return accept_unsupported(bench, id);
    return true;
}

static MUST_CHECK bool prepare(struct bench *bench, struct fresh_objects *objects)
{
    TRY(bench_step(bench, "creating a queue"));
    TRY(bench_queue(bench, PLAIN_QUEUE, &objects->queue));
    TRY(kernel_create_empty(bench, &objects->empty));
    TRY(CL_CALL(bench->error, clGetKernelInfo, objects->empty.handle, CL_KERNEL_PROGRAM,
                sizeof(cl_program), &objects->program, NULL));

    TRY(bench_step(bench, "building the copy kernel"));
    TRY(copy_build(bench, 0, &objects->copy));
    return copy_attach_buffers(bench, objects->queue, &objects->copy, 1, 1);
}

static MUST_CHECK bool measure(struct bench *bench)
{
    struct fresh_objects objects;
    TRY(prepare(bench, &objects));
    TRY(time_result(bench, (struct operation){create_kernel, &objects}, "objects.create_kernel"));
    TRY(time_result(bench, (struct operation){create_queue}, "objects.create_queue"));
    TRY(time_result(bench, (struct operation){use_fresh_queue, &objects}, "objects.fresh_queue"));

    const struct number_set sizes = parameter_items(&bench->job->values, "objects.bytes");
    for (size_t turn = 0; turn < sizes.count; turn++) {
        objects.bytes = (size_t)sizes.items[rotated(bench, turn, sizes.count)];
        TRY(time_result(
            bench, (struct operation){use_fresh_buffer, &objects},
            arena_format(bench->arena, "objects.fresh_buffer.bytes_%zu", objects.bytes)));
    }
    return true;
}

const struct experiment_method objects_method = {measure, measure_live_objects};
