/* Makes a player's buffers, and touches them so that the driver has allocated them. */
#include "experiments/workload/player.h"

static MUST_CHECK bool fill_with_zeros(struct player *player, cl_mem buffer, size_t bytes)
{
    static const cl_uchar zero = 0;
    struct bench *bench = player->bench;
    cl_command_queue queue = player->queues[0][0];
    TRY(CL_CALL(bench->error, clEnqueueFillBuffer, queue, buffer, &zero, sizeof zero, 0, bytes, 0,
                NULL, NULL));
    TRY(queue_finish(bench, queue));
    return bench_pulse(bench, clock_now_ns());
}

bool player_add_buffer(struct player *player, size_t bytes, cl_mem *buffer)
{
    TRY(bench_buffer(player->bench, bytes, NULL, buffer));
    return fill_with_zeros(player, *buffer, bytes);
}

bool lane_create_buffer(struct lane *lane, size_t position, enum step_host_ptr host_ptr,
                        cl_mem *buffer)
{
    const size_t bytes = lane->player->workload->buffers.items[position].bytes;
    const cl_mem_flags flags = CL_MEM_READ_WRITE | host_ptr_flag(host_ptr);
    void *host = host_ptr_is_given(host_ptr) ? lane->player->host_memory[MEMORY_PAGEABLE] : NULL;
    cl_int status = CL_SUCCESS;
    *buffer = clCreateBuffer(lane->bench.context, flags, bytes, host, &status);
    return opencl_check(lane->bench.error, "clCreateBuffer", status);
}

bool lane_need_buffer(struct lane *lane, size_t position)
{
    cl_mem *buffer = &lane->buffers[position].handle;
    if (*buffer)
        return true;

    TRY(lane_create_buffer(lane, position, HOST_PTR_NONE, buffer));
    return fill_with_zeros(lane->player, *buffer,
                           lane->player->workload->buffers.items[position].bytes);
}

bool launch_bind(struct lane *lane, struct launch *launch, cl_uint argument, size_t buffer)
{
    struct bench *bench = lane->player->bench;
    TRY(lane_need_buffer(lane, buffer));
    LIST_PUSH(bench->arena, &launch->bindings, ((struct binding){argument, buffer}));
    return CL_CALL(bench->error, clSetKernelArg, launch->kernel, argument, sizeof(cl_mem),
                   &lane->buffers[buffer].handle);
}
