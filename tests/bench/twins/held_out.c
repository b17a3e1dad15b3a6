/* The programs by which advice is judged. One that it gets tuned on belongs in tuning.c. */
#include "twins.h"

/* An iterative solver that reads its residual after each sweep. */
static void solve(void)
{
    const bool is_merged = is_mended("short_kernels");
    const cl_bool blocks = !is_mended("sync_dominates");
    const struct launch sweep = new_stage("sweep", is_merged ? 1500 : 1000);
    const struct launch reduce = new_stage("reduce", 500);
    char *residual = memory_for_reads(blocks);

    for (size_t step = begin_loop(3000); step > 0; step--) {
        enqueue(queue, &sweep, NULL);
        if (!is_merged)
            enqueue(queue, &reduce, NULL);
        CHECK(clEnqueueReadBuffer, queue, data, blocks, 0, sizeof(cl_uint), residual, NO_EVENTS);
    }
}

/* Six tiny kernels a step, with a wait now and then. */
static void move_particles(void)
{
    static const char *const names[] = {"clear", "bin", "push", "kick", "drift", "wrap"};
    const size_t stride = is_mended("short_kernels") ? 2 : 1;
    const bool waits = !is_mended("sync_dominates");

    struct launch stages[LENGTH(names)];
    for (size_t i = 0; i < LENGTH(names); i++)
        stages[i] = new_stage(names[i], 20 * (cl_uint)stride);

    for (size_t step = begin_loop(3000); step > 0; step--) {
        for (size_t i = 0; i < LENGTH(stages); i += stride)
            enqueue(queue, &stages[i], NULL);
        if (waits && step % 40 == 0)
            CHECK(clFinish, queue);
    }
}

/* Every 200 steps it builds its kernel anew, as for another constant. */
static void specialise(void)
{
    struct launch stage = new_stage("tuned", 3000);
    const bool rebuilds = !is_mended("host_calls");
    const bool waits = !is_mended("sync_dominates");

    for (size_t step = begin_loop(2400); step > 0; step--) {
        if (rebuilds && step % 200 == 100)
            stage = stage_of(build_stage("tuned", 3000), "tuned");

        enqueue(queue, &stage, NULL);
        if (waits && step % 10 == 0)
            CHECK(clFinish, queue);
    }
}

/* The time step goes to the device through a buffer. */
static void pass_scalar(void)
{
    static const cl_uint time_step = 3;
    const struct launch stage = new_stage("advance", 300);
    const bool is_argument = is_mended("small_transfers");
    const cl_bool blocks = !is_mended("sync_dominates");

    for (size_t step = begin_loop(5000); step > 0; step--) {
        if (is_argument)
            CHECK(clSetKernelArg, stage.kernel, 1, sizeof time_step, &time_step);
        else
            CHECK(clEnqueueWriteBuffer, queue, data, blocks, 0, sizeof time_step, &time_step,
                  NO_EVENTS);
        enqueue(queue, &stage, NULL);
    }
}

/* It fetches a kernel's result row by row. */
static void read_rows(void)
{
    const struct launch stage = new_stage("render", 10000);
    const size_t bytes = is_mended("small_transfers") ? DATA_BYTES : DATA_BYTES / 32;
    const cl_bool blocks = !is_mended("sync_dominates");
    char *rows = memory_for_reads(blocks);

    for (size_t step = begin_loop(300); step > 0; step--) {
        enqueue(queue, &stage, NULL);
        for (size_t offset = 0; offset < DATA_BYTES; offset += bytes)
            CHECK(clEnqueueReadBuffer, queue, data, blocks, offset, bytes, rows + offset,
                  NO_EVENTS);
    }
}

/* The host prepares each batch for far longer than the device takes over it. */
static void decode(void)
{
    const bool is_merged = is_mended("short_kernels");
    const struct launch unpack = new_stage("unpack", is_merged ? 1000 : 500);
    const struct launch count = new_stage("count", 500);
    const int64_t work_ns = is_mended("host_work") ? 0 : 150000;
    const bool waits = !is_mended("sync_dominates");

    for (size_t step = begin_loop(1200); step > 0; step--) {
        work_on_host(work_ns);
        enqueue(queue, &unpack, NULL);
        if (!is_merged)
            enqueue(queue, &count, NULL);
        check(waits ? clFinish(queue) : clFlush(queue), "clFinish or clFlush");
    }
}

/* Host and device take turns, though they could work side by side. */
static void take_turns(void)
{
    const struct launch stage = new_stage("simulate", 120000);
    const int64_t work_ns = is_mended("host_work") ? 0 : 200000;
    const bool waits = !is_mended("sync_dominates");

    for (size_t step = begin_loop(300); step > 0; step--) {
        enqueue(queue, &stage, NULL);
        check(waits ? clFinish(queue) : clFlush(queue), "clFinish or clFlush");
        work_on_host(work_ns);
    }
}

static void poll_until_complete(cl_event event)
{
    CHECK(clFlush, queue);
    for (cl_int state = CL_QUEUED; state > CL_COMPLETE;)
        CHECK(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    CHECK(clReleaseEvent, event);
}

/* It polls for each launch. */
static void poll_each(void)
{
    const bool is_merged = is_mended("short_kernels");
    const struct launch stage = new_stage("probe", is_merged ? 200 : 100);
    const bool waits = !is_mended("sync_dominates");

    for (size_t step = begin_loop(is_merged ? 2000 : 4000); step > 0; step--) {
        cl_event event = NULL;
        enqueue(queue, &stage, waits ? &event : NULL);
        if (waits)
            poll_until_complete(event);
    }
}

/* Each request gets a queue and a kernel of its own. */
static void serve_requests(void)
{
    cl_program program = build_stage("answer", 1000);
    const struct launch kept = stage_of(program, "answer");
    const bool keeps = is_mended("host_calls");
    const bool waits = !is_mended("sync_dominates");
    round_trip(queue, &kept, NULL);

    for (size_t step = begin_loop(1000); step > 0; step--) {
        cl_command_queue own_queue = keeps ? queue : new_queue(0);
        const struct launch stage = keeps ? kept : stage_of(program, "answer");
        enqueue(own_queue, &stage, NULL);
        if (waits || step == 1)
            CHECK(clFinish, own_queue);

        if (!keeps) {
            CHECK(clReleaseKernel, stage.kernel);
            CHECK(clReleaseCommandQueue, own_queue);
        }
    }
}

/* Two layers, with a wait for each one's event. */
static void infer(void)
{
    const bool is_merged = is_mended("short_kernels");
    const struct launch layers[] = {new_stage("convolve", is_merged ? 650 : 600),
                                    new_stage("activate", 50)};
    const size_t stride = is_merged ? 2 : 1;
    const bool waits = !is_mended("sync_dominates");

    for (size_t launch = 0, steps = begin_loop(3000); launch < 2 * steps; launch += stride) {
        cl_event event = NULL;
        enqueue(queue, &layers[launch % 2], &event);
        if (waits)
            CHECK(clWaitForEvents, 1, &event);
        CHECK(clReleaseEvent, event);
    }
}

const struct program held_out_programs[] = {
    {"solver", solve},
    {"particles", move_particles},
    {"specialiser", specialise},
    {"scalar", pass_scalar},
    {"rows", read_rows},
    {"decoder", decode},
    {"turns", take_turns},
    {"poller", poll_each},
    {"server", serve_requests},
    {"layers", infer},
    {0},
};
