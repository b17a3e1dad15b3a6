/* transfer: each kind of copy until it is complete. */
#include <stdlib.h>
#include <string.h>

#include "bare.h"

enum kind { WRITE, WRITE_PINNED, READ, READ_PINNED, MAP, COPY, FILL, KINDS };

struct memory {
    cl_command_queue queue;
    void *pageable;
    void *pinned;
    cl_mem target;
    cl_mem source;
    size_t bytes;
};

static void *map(cl_command_queue queue, cl_mem buffer, size_t bytes)
{
    cl_int status = CL_SUCCESS;
    void *mapping = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes,
                                       0, NULL, NULL, &status);
    check(status, "clEnqueueMapBuffer");
    return mapping;
}

static void transfer(const struct memory *memory, enum kind kind)
{
    cl_command_queue queue = memory->queue;
    void *host = kind == WRITE_PINNED || kind == READ_PINNED ? memory->pinned : memory->pageable;
    if (kind == READ || kind == READ_PINNED) {
        CHECK(clEnqueueReadBuffer, queue, memory->target, CL_TRUE, 0, memory->bytes, host, 0, NULL,
              NULL);
        return;
    }

    if (kind == MAP) {
        cl_uint *words = map(queue, memory->target, memory->bytes);
        words[0]++;
        CHECK(clEnqueueUnmapMemObject, queue, memory->target, words, 0, NULL, NULL);
    } else if (kind == COPY) {
        CHECK(clEnqueueCopyBuffer, queue, memory->source, memory->target, 0, 0, memory->bytes, 0,
              NULL, NULL);
    } else if (kind == FILL) {
        const cl_uint word = 7;
        CHECK(clEnqueueFillBuffer, queue, memory->target, &word, sizeof word, 0, memory->bytes, 0,
              NULL, NULL);
    } else {
        CHECK(clEnqueueWriteBuffer, queue, memory->target, CL_TRUE, 0, memory->bytes, host, 0, NULL,
              NULL);
    }
    CHECK(clFinish, queue);
}

static void time_kind(const struct memory *memory, enum kind kind)
{
    static const char *const names[KINDS] = {"write", "write_pinned", "read", "read_pinned",
                                             "map",   "copy",         "fill"};
    const size_t count = option("transfer.samples", 20);
    double *samples = new_samples(count);

    /* A program uploads what it has just written, and that is still in its core's cache. */
    if (kind == WRITE || kind == WRITE_PINNED)
        memset(kind == WRITE ? memory->pageable : memory->pinned, 1, memory->bytes);

    for (size_t i = 0; i < UNTIMED + count; i++) {
        const int64_t begin_ns = now_ns();
        transfer(memory, kind);
        samples[past_untimed(i)] = (double)(now_ns() - begin_ns);
    }
    print_median(samples, count, "transfer.%s.bytes_%zu", names[kind], memory->bytes);
}

void run_transfer(void)
{
    size_t sizes[MOST_ITEMS];
    const size_t size_count = option_list("transfer.bytes", "8,4096,65536,1048576", sizes);
    const size_t largest = sizes[size_count - 1];

    cl_int status = CL_SUCCESS;
    cl_mem pinned = clCreateBuffer(the_context(), CL_MEM_ALLOC_HOST_PTR, largest, NULL, &status);
    check(status, "clCreateBuffer");
    struct memory memory = {new_queue(0), allocate(largest, 1)};
    memory.pinned = map(memory.queue, pinned, largest);

    for (size_t turn = 0; turn < size_count; turn++) {
        memory.bytes = sizes[in_turn(turn, size_count)];
        memory.target = new_buffer(memory.bytes, memory.pageable);
        memory.source = new_buffer(memory.bytes, memory.pageable);
        for (size_t kind = 0; kind < KINDS; kind++)
            time_kind(&memory, (enum kind)in_turn(kind, KINDS));
        CHECK(clReleaseMemObject, memory.target);
        CHECK(clReleaseMemObject, memory.source);
    }

    CHECK(clEnqueueUnmapMemObject, memory.queue, pinned, memory.pinned, 0, NULL, NULL);
    CHECK(clFinish, memory.queue);
    CHECK(clReleaseMemObject, pinned);
    CHECK(clReleaseCommandQueue, memory.queue);
    free(memory.pageable);
}
