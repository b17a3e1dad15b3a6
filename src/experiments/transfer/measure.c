/* Times each kind of transfer until it is complete, and checks the data that arrived. */
#include <string.h>

#include "experiments/measure.h"

struct transfer {
    cl_command_queue queue;
    cl_mem buffer;
    cl_mem source; /* Of a copy. */
    cl_uint *pageable;
    cl_uint *pinned;
    cl_uint *expected; /* What must arrive. */
    cl_uint *received;

    /* These are for the block that is being timed. */
    size_t bytes;
    cl_uint *host;
    cl_uint seed;
};

static MUST_CHECK bool upload(struct bench *bench, const struct transfer *transfer, cl_mem buffer,
                              const cl_uint *words)
{
    /* A blocking write may return as soon as the driver has taken a copy. */
    TRY(CL_CALL(bench->error, clEnqueueWriteBuffer, transfer->queue, buffer, CL_TRUE, 0,
                transfer->bytes, words, 0, NULL, NULL));
    return queue_finish(bench, transfer->queue);
}

static MUST_CHECK bool download(struct bench *bench, const struct transfer *transfer,
                                cl_uint *words)
{
    return CL_CALL(bench->error, clEnqueueReadBuffer, transfer->queue, transfer->buffer, CL_TRUE, 0,
                   transfer->bytes, words, 0, NULL, NULL);
}

static MUST_CHECK bool run_write(struct bench *bench, void *subject)
{
    const struct transfer *transfer = subject;
    return upload(bench, transfer, transfer->buffer, transfer->host);
}

static MUST_CHECK bool run_read(struct bench *bench, void *subject)
{
    const struct transfer *transfer = subject;
    return download(bench, transfer, transfer->host);
}

/* The count in the first word proves that the data went both ways, every time. */
static MUST_CHECK bool run_map(struct bench *bench, void *subject)
{
    const struct transfer *transfer = subject;
    cl_int status = CL_SUCCESS;
    cl_uint *words =
        clEnqueueMapBuffer(transfer->queue, transfer->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                           0, transfer->bytes, 0, NULL, NULL, &status);
    TRY(opencl_check(bench->error, "clEnqueueMapBuffer", status));

    words[0]++;
    transfer->expected[0]++;

    TRY(CL_CALL(bench->error, clEnqueueUnmapMemObject, transfer->queue, transfer->buffer, words, 0,
                NULL, NULL));
    return queue_finish(bench, transfer->queue);
}

static MUST_CHECK bool run_copy(struct bench *bench, void *subject)
{
    const struct transfer *transfer = subject;
    TRY(CL_CALL(bench->error, clEnqueueCopyBuffer, transfer->queue, transfer->source,
                transfer->buffer, 0, 0, transfer->bytes, 0, NULL, NULL));
    return queue_finish(bench, transfer->queue);
}

static MUST_CHECK bool run_fill(struct bench *bench, void *subject)
{
    const struct transfer *transfer = subject;
    TRY(CL_CALL(bench->error, clEnqueueFillBuffer, transfer->queue, transfer->buffer,
                transfer->expected, sizeof(cl_uint), 0, transfer->bytes, 0, NULL, NULL));
    return queue_finish(bench, transfer->queue);
}

/* Where a transfer's data comes from. A read brings it to the host, and all others to the buffer.
 */
enum origin { FROM_HOST, FROM_BUFFER, FROM_SOURCE, FROM_PATTERN };

struct kind {
    const char *name;
    MUST_CHECK bool (*run)(struct bench *bench, void *subject);
    enum origin origin;
    bool is_pinned;
};

static const struct kind kinds[] = {
    {"write", run_write, FROM_HOST},  {"write_pinned", run_write, FROM_HOST, .is_pinned = true},
    {"read", run_read, FROM_BUFFER},  {"read_pinned", run_read, FROM_BUFFER, .is_pinned = true},
    {"map", run_map, FROM_BUFFER},    {"copy", run_copy, FROM_SOURCE},
    {"fill", run_fill, FROM_PATTERN},
};

/* The data is new for each block, so that no earlier transfer can pass for a timed one. */
static MUST_CHECK bool provide_data(struct bench *bench, struct transfer *transfer,
                                    enum origin origin)
{
    const cl_uint stride = origin == FROM_PATTERN ? 0 : 0x9E3779B1;
    transfer->seed++;
    for (cl_uint i = 0; i < transfer->bytes / sizeof(cl_uint); i++)
        transfer->expected[i] = transfer->seed + i * stride;

    if (origin == FROM_BUFFER)
        return upload(bench, transfer, transfer->buffer, transfer->expected);
    if (origin == FROM_SOURCE)
        return upload(bench, transfer, transfer->source, transfer->expected);
    if (origin == FROM_HOST)
        memcpy(transfer->host, transfer->expected, transfer->bytes);
    return true;
}

static MUST_CHECK bool verify(struct bench *bench, const struct transfer *transfer,
                              const struct kind *kind)
{
    const cl_uint *arrived = transfer->host;
    if (kind->run != run_read) {
        TRY(download(bench, transfer, transfer->received));
        arrived = transfer->received;
    }

    if (memcmp(arrived, transfer->expected, transfer->bytes) != 0)
        return FAIL(bench->error, ERROR_DRIVER, "the data that arrived is wrong");
    return true;
}

static MUST_CHECK bool time_kind(struct bench *bench, struct transfer *transfer,
                                 const struct kind *kind)
{
    const size_t samples = count_of(bench, "transfer.samples");
    struct operation operation = {kind->run, transfer};
    TRY(open_result(bench, &operation.out, samples, "transfer.%s.bytes_%zu", kind->name,
                    transfer->bytes));
    TRY(bench_step(bench, "%s", operation.out->result.label));
    transfer->host = kind->is_pinned ? transfer->pinned : transfer->pageable;

    for (size_t done = 0; done < samples; done += BLOCK_LAUNCHES) {
        TRY(operation_warm_up(bench, &operation));
        TRY(provide_data(bench, transfer, kind->origin));
        TRY(operation_time(bench, &operation, at_most(samples - done, BLOCK_LAUNCHES)));
        TRY(verify(bench, transfer, kind));
    }
    return true;
}

/* Each size has buffers of its own: a driver may move a whole buffer to serve a part of it. */
static MUST_CHECK bool time_size(struct bench *bench, struct transfer *transfer, size_t bytes)
{
    const size_t objects_before = bench->objects.count;
    transfer->bytes = bytes;
    TRY(bench_step(bench, "creating buffers of %s", number_size((double)bytes).text));
    TRY(bench_buffer(bench, bytes, transfer->expected, &transfer->buffer));
    TRY(bench_buffer(bench, bytes, transfer->expected, &transfer->source));

    for (size_t turn = 0; turn < COUNT_OF(kinds); turn++)
        TRY(time_kind(bench, transfer, &kinds[rotated(bench, turn, COUNT_OF(kinds))]));
    return bench_release_since(bench, objects_before, bench->error);
}

static MUST_CHECK bool prepare(struct bench *bench, struct transfer *transfer, size_t bytes)
{
    transfer->pageable = arena_alloc(bench->arena, bytes, 1);
    transfer->expected = arena_alloc(bench->arena, bytes, 1);
    transfer->received = arena_alloc(bench->arena, bytes, 1);
    TRY(arena_check(bench->arena, bench->error));

    TRY(bench_step(bench, "allocating pinned memory"));
    TRY(bench_queue(bench, PLAIN_QUEUE, &transfer->queue));

    struct host_memory *pinned;
    TRY(host_memory_create(bench, MAPPED_BUFFER_NAME, transfer->queue, bytes, &pinned));
    transfer->pinned = pinned->bytes;
    return true;
}

static MUST_CHECK bool measure(struct bench *bench)
{
    const struct number_set sizes = supported_points(bench, "transfer.write");
    if (sizes.count == 0)
        return true;

    struct transfer transfer = {0};
    TRY(prepare(bench, &transfer, (size_t)sizes.items[sizes.count - 1]));
    for (size_t turn = 0; turn < sizes.count; turn++)
        TRY(time_size(bench, &transfer, (size_t)sizes.items[rotated(bench, turn, sizes.count)]));
    return true;
}

const struct experiment_method transfer_method = {measure};
