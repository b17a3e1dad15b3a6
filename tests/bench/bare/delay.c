/* A kernel that spins on the device's own clock, and that clock's rate. */
#include <stdlib.h>
#include <string.h>

#include "bare.h"

/* The arguments and the macros' names are those that the simulated driver understands. */
static const char source[] =
    "ulong tick(void) {\n"
    "#ifdef DELAY_CLOCK_GLOBALTIMER\n"
    "    ulong time;\n"
    "    __asm__ __volatile__(\"mov.u64 %0, %%globaltimer;\" : \"=l\"(time));\n"
    "    return time;\n"
    "#else\n"
    "    return __builtin_readcyclecounter();\n"
    "#endif\n"
    "}\n"
    "kernel void delay(global ulong *out, uint slot, ulong ticks, ulong limit) {\n"
    "    if (get_global_id(0) > 0) return;\n"
    "    ulong first = tick(), last = first, rounds = 0;\n"
    "    while (rounds < limit && last - first < ticks) { last = tick(); rounds++; }\n"
    "    out += 4 * slot;\n"
    "    out[0] = first; out[1] = last; out[2] = rounds; out[3] = slot;\n"
    "}\n";

static bool counts_nanoseconds(void)
{
    const char *clock = option_text("clock", "");
    if (strcmp(clock, "globaltimer") != 0 && strcmp(clock, "cycle_counter") != 0)
        die("gap and pipeline need clock=globaltimer (NVIDIA) or clock=cycle_counter (CPUs)");
    return strcmp(clock, "globaltimer") == 0;
}

static struct delay create(size_t groups, size_t group_size, cl_ulong ticks)
{
    static cl_program program;
    if (!program)
        program = build(source, counts_nanoseconds() ? "-DDELAY_CLOCK_GLOBALTIMER"
                                                     : "-DDELAY_CLOCK_CYCLE_COUNTER");
    cl_ulong *zeros = allocate(MOST_EVENTS, 4 * sizeof *zeros);
    const struct delay delay = {new_launch(program, "delay", groups, group_size),
                                new_buffer(4 * sizeof *zeros * MOST_EVENTS, zeros)};
    free(zeros);
    const cl_uint slot = 0;
    const cl_ulong limit = 16 * ticks;
    CHECK(clSetKernelArg, delay.launch.kernel, 0, sizeof(cl_mem), &delay.readings);
    CHECK(clSetKernelArg, delay.launch.kernel, 1, sizeof slot, &slot);
    CHECK(clSetKernelArg, delay.launch.kernel, 2, sizeof ticks, &ticks);
    CHECK(clSetKernelArg, delay.launch.kernel, 3, sizeof limit, &limit);
    return delay;
}

void release_delay(const struct delay *delay)
{
    CHECK(clReleaseMemObject, delay->readings);
    CHECK(clReleaseKernel, delay->launch.kernel);
}

struct moment {
    cl_ulong ticks;
    int64_t host_ns;
};

/* The quickest launch brackets its reading most tightly. */
static struct moment read_both_clocks(cl_command_queue queue, const struct delay *delay)
{
    struct moment best = {0};
    double quickest_ns = 1e18;
    for (int i = 0; i < 4; i++) {
        const double elapsed_ns = round_trip(queue, &delay->launch, NULL);
        struct moment moment = {.host_ns = now_ns() - (int64_t)(elapsed_ns / 2)};
        CHECK(clEnqueueReadBuffer, queue, delay->readings, CL_TRUE, 0, sizeof moment.ticks,
              &moment.ticks, 0, NULL, NULL);
        if (elapsed_ns < quickest_ns) {
            quickest_ns = elapsed_ns;
            best = moment;
        }
    }
    return best;
}

static double measure_rate(void)
{
    cl_command_queue queue = new_queue(0);
    const struct delay delay = create(1, 1, 0);
    const struct moment first = read_both_clocks(queue, &delay);
    sleep_ns(20000000);
    const struct moment last = read_both_clocks(queue, &delay);
    release_delay(&delay);
    CHECK(clReleaseCommandQueue, queue);
    if (last.ticks <= first.ticks)
        die("the kernel's clock does not advance");
    return (double)(last.ticks - first.ticks) / (double)(last.host_ns - first.host_ns);
}

double delay_ticks_per_ns(void)
{
    static double rate;
    if (rate == 0)
        rate = counts_nanoseconds() ? 1 : measure_rate();
    return rate;
}

struct delay new_delay(cl_command_queue queue, size_t groups, size_t group_size, size_t duration_ns)
{
    const struct delay delay =
        create(groups, group_size, (cl_ulong)((double)duration_ns * delay_ticks_per_ns()));
    read_both_clocks(queue, &delay); /* As a warm-up. */
    return delay;
}
