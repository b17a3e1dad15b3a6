/* The empty kernel, in a worker that was confined before it loaded the driver. No thread has to be
 * woken on another core, which is most of the noise in a CPU device's other results. */
#include "experiments/measure.h"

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
    TRY(bench_step(bench, "creating a queue"));
    TRY(bench_queue(bench, PLAIN_QUEUE, &queue));
    TRY(kernel_create_empty(bench, &kernel));

    TRY(bench_step(bench, "waiting after each launch"));
    TRY(time_each(bench, queue, &kernel, samples, each));
    return time_batches(bench, queue, &kernel, batches);
}

const struct experiment_method one_core_method = {measure};
