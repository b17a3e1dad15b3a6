/* Times launches and copies in a worker that was confined to one core before it loaded the driver.
 * No thread has to be woken on another core, which is most of the noise in a CPU device's other
 * results. */
#include "experiments/measure.h"

struct exchange {
    cl_command_queue queue;
    cl_mem buffer;
    cl_ulong sent;
};

static MUST_CHECK bool write_and_read(struct bench *bench, void *subject)
{
    struct exchange *exchange = subject;
    cl_ulong received = 0;
    exchange->sent++;
    TRY(CL_CALL(bench->error, clEnqueueWriteBuffer, exchange->queue, exchange->buffer, CL_TRUE, 0,
                sizeof exchange->sent, &exchange->sent, 0, NULL, NULL));
    TRY(CL_CALL(bench->error, clEnqueueReadBuffer, exchange->queue, exchange->buffer, CL_TRUE, 0,
                sizeof received, &received, 0, NULL, NULL));

    if (received != exchange->sent)
        return FAIL(bench->error, ERROR_DRIVER, "the data that arrived is wrong");
    return true;
}

static MUST_CHECK bool time_transfers(struct bench *bench, cl_command_queue queue, size_t samples)
{
    struct exchange exchange = {queue};
    struct operation operation = {write_and_read, &exchange};
    TRY(open_result(bench, &operation.out, samples, "one_core.transfer"));

    TRY(bench_step(bench, "writing and reading 8 bytes"));
    TRY(bench_buffer(bench, sizeof exchange.sent, NULL, &exchange.buffer));
    return operations_time(bench, &operation, 1, samples);
}

static MUST_CHECK bool measure(struct bench *bench)
{
    const size_t samples = count_of(bench, "one_core.samples");
    struct batches batches = {.length = count_of(bench, "one_core.launches")};
    batches.count = 1 + (samples - 1) / batches.length;

    struct measurement *each;
    TRY(open_result(bench, &each, samples, "one_core.each"));
    TRY(open_result(bench, &batches.totals, batches.count, "one_core.once"));
    TRY(open_result(bench, &batches.enqueues, batches.count, "one_core.enqueue"));

    cl_command_queue queue;
    struct kernel kernel;
    TRY(open_queue(bench, PLAIN_QUEUE, &queue));
    TRY(kernel_create_empty(bench, &kernel));

    TRY(bench_step(bench, "waiting after each launch"));
    TRY(time_each(bench, queue, &kernel, samples, each));
    TRY(time_batches(bench, queue, &kernel, batches));
    return time_transfers(bench, queue, batches.count);
}

const struct experiment_method one_core_method = {measure};
