/* The copy kernel with its buffers, and the proof that it ran. */
#include "device/kernel.h"

#include <inttypes.h>

#include "kernel_sources.h"

bool copy_build(struct bench *bench, uint64_t nonce, struct copy *copy)
{
    if (nonce == 0)
        return kernel_create(bench, "copy", COPY_SOURCE, "", &copy->kernel);

    /* The nonce goes into the kernel's name, because some caches look at the preprocessed
     * source. */
    const char *name = arena_format(bench->arena, "copy_%016" PRIx64, nonce);
    const char *source = arena_format(bench->arena, "#define copy %s\n%s", name, COPY_SOURCE);
    TRY(arena_check(bench->arena, bench->error));
    return kernel_create(bench, name, source, "", &copy->kernel);
}

static size_t byte_count(const struct copy *copy)
{
    return copy->kernel.items * sizeof(cl_uint);
}

bool copy_attach_buffers(struct bench *bench, cl_command_queue queue, struct copy *copy,
                         size_t items, size_t group_size)
{
    TRY(kernel_shape(bench, &copy->kernel, items / group_size, group_size));
    copy->expected = arena_alloc(bench->arena, items, sizeof(cl_uint));
    copy->received = arena_alloc(bench->arena, items, sizeof(cl_uint));
    if (!copy->expected || !copy->received)
        return FAIL_MEMORY(bench->error);

    TRY(bench_buffer(bench, byte_count(copy), NULL, &copy->source));
    TRY(bench_buffer(bench, byte_count(copy), NULL, &copy->destination));
    TRY(CL_CALL(bench->error, clEnqueueWriteBuffer, queue, copy->destination, CL_TRUE, 0,
                byte_count(copy), copy->received, 0, NULL, NULL));
    TRY(copy_change_source(bench, queue, copy));
    TRY(queue_finish(bench, queue));

    TRY(CL_CALL(bench->error, clSetKernelArg, copy->kernel.handle, 0, sizeof(cl_mem),
                &copy->source));
    return CL_CALL(bench->error, clSetKernelArg, copy->kernel.handle, 1, sizeof(cl_mem),
                   &copy->destination);
}

bool copy_change_source(struct bench *bench, cl_command_queue queue, struct copy *copy)
{
    for (size_t i = 0; i < copy->kernel.items; i++)
        copy->expected[i] += (cl_uint)(2 * i + 1);
    return CL_CALL(bench->error, clEnqueueWriteBuffer, queue, copy->source, CL_TRUE, 0,
                   byte_count(copy), copy->expected, 0, NULL, NULL);
}

bool copy_verify(struct bench *bench, cl_command_queue queue, const struct copy *copy)
{
    TRY(CL_CALL(bench->error, clEnqueueReadBuffer, queue, copy->destination, CL_TRUE, 0,
                byte_count(copy), copy->received, 0, NULL, NULL));

    for (size_t item = 0; item < copy->kernel.items; item++)
        if (copy->received[item] != copy->expected[item])
            return FAIL(bench->error, ERROR_DRIVER,
                        "the copy is wrong: item %zu is %u instead of %u", item,
                        copy->received[item], copy->expected[item]);
    return true;
}
