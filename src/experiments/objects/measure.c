/* Times the making of kernels, queues and buffers. Drivers put off much of that work until the
 * first use, so some results include it. */
#include <stdlib.h>
#include <string.h>

#include "experiments/measure.h"
#include "experiments/probes/probes.h"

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
    TRY(open_queue(bench, PLAIN_QUEUE, &objects->queue));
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

/* The deferred part times a launch and a small read, beside more and more live objects that have no
 * part in them. */

struct live_objects {
    const char *kind; /* "buffers" or "events" */
    size_t count;
    cl_command_queue queue;
    struct copy copy;
};

static MUST_CHECK bool add_object(struct bench *bench, const struct live_objects *live)
{
    if (string_equal(live->kind, "buffers")) {
        cl_uint content[16] = {0};
        cl_mem buffer;
        return bench_buffer(bench, sizeof content, content, &buffer);
    }

    cl_event event = NULL;
    const cl_int status = clEnqueueMarkerWithWaitList(live->queue, 0, NULL, &event);
    return bench_adopt(bench, (struct object){OBJECT_EVENT, event}, "clEnqueueMarkerWithWaitList",
                       status);
}

static MUST_CHECK bool grow(struct bench *bench, struct live_objects *live, size_t count)
{
    TRY(bench_step(bench, "making %s", live->kind));
    while (live->count < count) {
        if (!add_object(bench, live))
            return FAIL_IN(bench->error, "after %zu %s", live->count, live->kind);

        if (++live->count % COMMAND_BATCH == 0) {
            TRY(queue_finish(bench, live->queue));
            TRY(bench_pulse(bench, clock_now_ns()));
        }
    }
    return queue_finish(bench, live->queue);
}

static MUST_CHECK bool launch_and_read(struct bench *bench, void *subject)
{
    const struct live_objects *live = subject;
    TRY(kernel_enqueue(bench, live->queue, &live->copy.kernel, NULL));
    return copy_verify(bench, live->queue, &live->copy);
}

static MUST_CHECK bool prepare_live(struct bench *bench, const char *kind,
                                    struct live_objects *live)
{
    *live = (struct live_objects){kind};
    TRY(bench_step(bench, "building the copy kernel"));
    TRY(bench_queue(bench, PLAIN_QUEUE, &live->queue));
    TRY(copy_build(bench, 0, &live->copy));
    return copy_attach_buffers(bench, live->queue, &live->copy, 1, 1);
}

bool probe_live_objects(struct bench *bench, const char *probe)
{
    const size_t count = strtoul(strrchr(probe, '_') + 1, NULL, 10);
    if (objects_take_too_long((double)count, &bench->job->profile.speed))
        return true;

    struct live_objects live;
    TRY(prepare_live(bench, strstr(probe, "buffers") ? "buffers" : "events", &live));
    TRY(grow(bench, &live, count));

    /* A driver may put off an allocation until the next command. */
    TRY(kernel_enqueue(bench, live.queue, &live.copy.kernel, NULL));
    return queue_drain(bench, live.queue);
}

/* The probe found room for them, but another process may have taken it since. */
static MUST_CHECK bool accept_exhaustion(struct bench *bench, struct measurement *result)
{
    if (bench->error->kind != ERROR_DRIVER)
        return false;

    result->result.status = RESULT_UNSUPPORTED;
    result->result.reason =
        arena_format(bench->arena, "the driver runs out: %s", bench->error->message);
    return true;
}

static MUST_CHECK bool time_kind(struct bench *bench, const char *kind)
{
    const struct number_set counts = parameter_items(&bench->job->values, "objects.live");
    const size_t samples = count_of(bench, "objects.samples");
    struct live_objects live;
    TRY(prepare_live(bench, kind, &live));

    for (size_t i = 0; i < counts.count; i++) {
        const size_t count = (size_t)counts.items[i];
        struct operation operation = {launch_and_read, &live};
        TRY(open_result(bench, &operation.out, samples, "objects.live_%s_%zu", kind, count));
        if (operation.out->result.status != RESULT_OK)
            continue;

        if (grow(bench, &live, count))
            TRY(operations_time(bench, &operation, 1, samples));
        else
            TRY(accept_exhaustion(bench, operation.out));
    }
    return bench_tidy(bench, bench->error);
}

static MUST_CHECK bool measure_live_objects(struct bench *bench)
{
    static const char *const kinds[] = {"buffers", "events"};
    for (size_t turn = 0; turn < COUNT_OF(kinds); turn++)
        TRY(time_kind(bench, kinds[rotated(bench, turn, COUNT_OF(kinds))]));
    return true;
}

const struct experiment_method objects_method = {measure, measure_live_objects};
