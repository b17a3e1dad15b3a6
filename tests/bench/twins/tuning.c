/* The programs on which the playing of traces was developed. They count for no target. */
#include "twins.h"

static void wait_after_each(void)
{
    const struct launch first = new_stage("first", 0);
    const struct launch second = new_stage("second", 0);
    const bool waits = !is_mended("sync_dominates");
    const bool is_merged = is_mended("short_kernels");

    for (size_t step = begin_loop(5000); step > 0; step--) {
        enqueue(queue, &first, NULL);
        if (waits)
            CHECK(clFinish, queue);
        if (is_merged)
            continue;

        enqueue(queue, &second, NULL);
        if (waits)
            CHECK(clFinish, queue);
    }
}

static void build_each_time(void)
{
    struct launch stage = new_stage("rebuilt", 0);
    const bool rebuilds = !is_mended("host_calls");

    for (size_t step = begin_loop(12); step > 0; step--) {
        if (rebuilds)
            stage = stage_of(build_stage("rebuilt", 0), "rebuilt");
        round_trip(queue, &stage, NULL);
    }
}

static void write_item_by_item(void)
{
    static cl_uint values[DATA_ITEMS];
    const size_t bytes = is_mended("small_transfers") ? sizeof values : sizeof *values;
    new_stage("unused", 0);

    for (size_t step = begin_loop(5); step > 0; step--)
        for (size_t offset = 0; offset < sizeof values; offset += bytes)
            CHECK(clEnqueueWriteBuffer, queue, data, CL_TRUE, offset, bytes, values, NO_EVENTS);
}

static void allocate_each_time(void)
{
    enum { BYTES = 4 << 20 };
    static char content[BYTES];
    const struct launch stage = new_stage("fresh", 2000);
    const bool allocates = !is_mended("host_calls");
    const bool waits = !is_mended("sync_dominates");

    for (size_t step = begin_loop(200); step > 0; step--) {
        cl_mem buffer = allocates ? new_buffer(BYTES, content) : data;
        CHECK(clSetKernelArg, stage.kernel, 0, sizeof(cl_mem), &buffer);
        enqueue(queue, &stage, NULL);
        if (waits)
            CHECK(clFinish, queue);
        if (allocates)
            CHECK(clReleaseMemObject, buffer);
    }
}

static void work_in_between(void)
{
    const struct launch stage = new_stage("brief", 2000);
    const int64_t work_ns = is_mended("host_work") ? 0 : 300000;
    const bool waits = !is_mended("sync_dominates");

    for (size_t step = begin_loop(500); step > 0; step--) {
        work_on_host(work_ns);
        enqueue(queue, &stage, NULL);
        check(waits ? clFinish(queue) : clFlush(queue), "clFinish or clFlush");
    }
}

const struct program tuning_programs[] = {
    {"waits", wait_after_each},          {"rebuilds", build_each_time},
    {"tiny_writes", write_item_by_item}, {"allocations", allocate_each_time},
    {"host_work", work_in_between},      {0},
};
