/* arguments and objects: what a launch costs with more to carry. */
#include <stdlib.h>

#include "bare.h"

static const char source[] =
    "#define FOUR(a) global uint *a##0, global uint *a##1, global uint *a##2, global uint *a##3\n"
    "#define SIXTEEN(a) FOUR(a##0), FOUR(a##1), FOUR(a##2), FOUR(a##3)\n"
    "kernel void with_1(global uint *a) {}\n"
    "kernel void with_4(FOUR(a)) {}\n"
    "kernel void with_16(SIXTEEN(a)) {}\n"
    "kernel void with_64(SIXTEEN(a), SIXTEEN(b), SIXTEEN(c), SIXTEEN(d)) {}\n"
    "typedef struct { uint words[254]; } block;\n"
    "kernel void with_block(global uint *a, block b) {}\n"
    "kernel void move(global uint *from, global uint *to) { *to = *from; }\n";

static struct launch launch_of(const char *name)
{
    static cl_program program;
    if (!program)
        program = build(source, "");
    return new_launch(program, name, 1, 1);
}

static void set_new_buffers(const struct launch *launch, cl_mem *buffers, size_t count)
{
    for (cl_uint i = 0; i < count; i++) {
        buffers[i] = new_buffer(sizeof(cl_uint), &(cl_uint){0});
        CHECK(clSetKernelArg, launch->kernel, i, sizeof(cl_mem), &buffers[i]);
    }
}

static void release_buffers(cl_mem *buffers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        CHECK(clReleaseMemObject, buffers[i]);
}

void run_arguments(void)
{
    static const struct {
        const char *kernel;
        const char *id;
        size_t buffers;
        size_t value_bytes;
    } variants[] = {{"with_1", "buffers_1", 1},
                    {"with_4", "buffers_4", 4},
                    {"with_16", "buffers_16", 16},
                    {"with_64", "buffers_64", 64},
                    {"with_block", "bytes_1024", 1, 1016}};
    static const char value[1024];
    const size_t count = option("arguments.samples", 100);
    cl_command_queue queue = new_queue(0);

    for (size_t turn = 0; turn < LENGTH(variants); turn++) {
        const size_t variant = in_turn(turn, LENGTH(variants));
        const struct launch launch = launch_of(variants[variant].kernel);
        cl_mem buffers[MOST_ITEMS];
        set_new_buffers(&launch, buffers, variants[variant].buffers);
        if (variants[variant].value_bytes > 0)
            CHECK(clSetKernelArg, launch.kernel, 1, variants[variant].value_bytes, value);

        double *samples = new_samples(count);
        for (size_t i = 0; i < UNTIMED + count; i++)
            samples[past_untimed(i)] = round_trip(queue, &launch, NULL);
        print_median(samples, count, "arguments.%s", variants[variant].id);
        release_buffers(buffers, variants[variant].buffers);
    }
    CHECK(clReleaseCommandQueue, queue);
}

enum { COPY_ENDS = 2 };

static void time_fresh_buffer(cl_command_queue queue, const struct launch *launch, size_t bytes)
{
    const size_t count = option("objects.samples", 20);
    double *samples = new_samples(count);
    for (size_t i = 0; i < UNTIMED + count; i++) {
        const int64_t begin_ns = now_ns();
        cl_mem buffer = new_buffer(bytes, NULL);
        CHECK(clSetKernelArg, launch->kernel, 1, sizeof(cl_mem), &buffer);
        round_trip(queue, launch, NULL);
        CHECK(clReleaseMemObject, buffer);
        samples[past_untimed(i)] = (double)(now_ns() - begin_ns);
    }
    print_median(samples, count, "objects.fresh_buffer.bytes_%zu", bytes);
}

void run_objects(void)
{
    cl_command_queue queue = new_queue(0);
    const struct launch launch = launch_of("move");
    cl_mem ends[COPY_ENDS];
    set_new_buffers(&launch, ends, COPY_ENDS);

    size_t sizes[MOST_ITEMS];
    const size_t size_count = option_list("objects.bytes", "65536,16777216", sizes);
    for (size_t turn = 0; turn < size_count; turn++)
        time_fresh_buffer(queue, &launch, sizes[in_turn(turn, size_count)]);

    release_buffers(ends, COPY_ENDS);
    CHECK(clReleaseCommandQueue, queue);
}

static void time_launch_and_read(cl_command_queue queue, const struct launch *launch, cl_mem target,
                                 size_t alive)
{
    const size_t count = option("objects.samples", 20);
    double *samples = new_samples(count);
    for (size_t i = 0; i < UNTIMED + count; i++) {
        cl_uint word = 0;
        const int64_t begin_ns = now_ns();
        enqueue(queue, launch, NULL);
        CHECK(clEnqueueReadBuffer, queue, target, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL);
        samples[past_untimed(i)] = (double)(now_ns() - begin_ns);
    }
    print_median(samples, count, "objects.live_buffers_%zu", alive);
}

void run_live_objects(void)
{
    cl_command_queue queue = new_queue(0);
    const struct launch launch = launch_of("move");
    cl_mem ends[COPY_ENDS];
    set_new_buffers(&launch, ends, COPY_ENDS);

    size_t levels[MOST_ITEMS];
    const size_t level_count = option_list("objects.live", "10,1000,10000", levels);
    cl_mem *buffers = allocate(levels[level_count - 1], sizeof(cl_mem));
    size_t alive = 0;
    for (size_t level = 0; level < level_count; level++) {
        for (cl_uint content[16] = {0}; alive < levels[level]; alive++)
            buffers[alive] = new_buffer(sizeof content, content);
        time_launch_and_read(queue, &launch, ends[1], alive);
    }

    release_buffers(buffers, alive);
    free(buffers);
    CHECK(clReleaseCommandQueue, queue);
}
