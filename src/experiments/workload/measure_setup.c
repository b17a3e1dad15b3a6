/* Makes all that a player needs before it plays, and releases what the bench cannot. */
#include <string.h>

#include "experiments/workload/player.h"

static MUST_CHECK bool prepare_step(struct player *player, const struct workload_step *step)
{
    struct lane *lane = &player->lanes[step->on_thread];
    lane->uses_queue[step->queue] |= step->kind <= STEP_BARRIER;

    if (step->kind == STEP_LAUNCH)
        return launch_prepare(lane, step, &player->launches[step->number]);
    if (step->kind == STEP_WAIT && step->by == BY_CALLBACK)
        return wait_prepare_callbacks(&lane->bench);
    if (step->kind == STEP_COPY)
        TRY(lane_need_buffer(lane, step->destination));
    if (step->kind <= STEP_LAST_COMMAND || step->kind == STEP_NEW)
        return lane_need_buffer(lane, step->target);
    return true;
}

/* It is touched now, so that no page fault lands in a timed region. */
static MUST_CHECK bool prepare_host_memory(struct player *player, enum step_memory memory)
{
    struct bench *bench = player->bench;
    const size_t bytes = workload_largest_transfer(player->workload, memory);
    if (bytes == 0)
        return true;

    if (memory == MEMORY_PINNED) {
        struct host_memory *pinned;
        TRY(host_memory_create(bench, MAPPED_BUFFER_NAME, player->queues[0][0], bytes, &pinned));
        player->host_memory[memory] = pinned->bytes;
    } else {
        player->host_memory[memory] = arena_alloc(bench->arena, bytes, 1);
        TRY(arena_check(bench->arena, bench->error));
    }

    memset(player->host_memory[memory], 0, bytes);
    return true;
}

static MUST_CHECK bool create_queues(struct player *player)
{
    struct bench *bench = player->bench;
    for (size_t i = 0; i < player->workload->queue_count; i++) {
        const struct workload_queue queue = workload_queue_at(player->workload, i);
        if (queue.out_of_order && !bench->job->device.capabilities.out_of_order)
            return FAIL(bench->error, ERROR_UNSUPPORTED, "the device has no out-of-order queues");

        struct queue_kind kind = {queue.profiling, queue.out_of_order};
        TRY(bench_queue(bench, kind, &player->queues[0][i]));
        kind.profiling = true;
        TRY(bench_queue(bench, kind, &player->queues[1][i]));
    }
    return true;
}

static MUST_CHECK bool release_buffer(struct lane *lane, const struct lane_buffer *buffer,
                                      struct error *error)
{
    cl_command_queue queue = lane->player->queues[0][0];
    bool clean = true;
    if (buffer->mapping)
        clean = CL_CALL(error, clEnqueueUnmapMemObject, queue, buffer->handle, buffer->mapping, 0,
                        NULL, NULL) &&
                CL_CALL(error, clFinish, queue);
    return CL_CALL(error, clReleaseMemObject, buffer->handle) && clean;
}

static MUST_CHECK bool release_lane(void *handle, struct error *error)
{
    struct lane *lane = handle;
    bool clean = commands_release(&lane->bench, error);
    for (size_t i = 0; i < WORKLOAD_MOST_NAMES; i++) {
        if (lane->events[i])
            clean &= CL_CALL(error, clReleaseEvent, lane->events[i]);
        if (lane->buffers[i].handle)
            clean &= release_buffer(lane, &lane->buffers[i], error);
    }

    semaphore_destroy(lane->bench.callback_semaphore);
    arena_release(&lane->arena);
    return clean;
}

/* Until the lane plays, its error is the bench's. */
static MUST_CHECK bool create_lane(struct player *player, size_t thread)
{
    struct bench *bench = player->bench;
    struct lane *lane = &player->lanes[thread];
    lane->player = player;
    lane->bench = (struct bench){&lane->arena, bench->error, bench->job, bench->device,
                                 .context = bench->context};
    TRY(bench_adopt(bench, (struct object){OBJECT_OTHER, lane, release_lane}, "", CL_SUCCESS));

    FOR_EACH (const struct workload_step *, step, &player->workload->sequence)
        if ((*step)->on_thread == thread)
            sequence_add(bench->arena, &lane->steps, *step);
    return commands_prepare(&lane->bench);
}

static const char *write_delay_source(struct arena *arena, const struct workload *workload)
{
    struct text source = {0};
    text_add(&source, delay_source);
    workload_add_delay_kernels(workload, &source);
    return text_move_to_arena(&source, arena);
}

bool player_create(struct bench *bench, const struct workload *workload, struct player **created)
{
    struct player *player = *created = arena_alloc(bench->arena, 1, sizeof *player);
    if (!player)
        return FAIL_MEMORY(bench->error);

    player->bench = bench;
    player->workload = workload;
    player->launches = arena_alloc(bench->arena, workload->written.count, sizeof(struct launch));
    player->lanes = arena_alloc(bench->arena, workload->thread_count, sizeof(struct lane));
    player->delay_source = write_delay_source(bench->arena, workload);
    TRY(arena_check(bench->arena, bench->error));

    TRY(bench_step(bench, "preparing the steps"));
    TRY(create_queues(player));
    TRY(prepare_host_memory(player, MEMORY_PAGEABLE));
    TRY(prepare_host_memory(player, MEMORY_PINNED));
    for (size_t thread = 0; thread < workload->thread_count; thread++)
        TRY(create_lane(player, thread));

    FOR_EACH (const struct workload_step *, step, &workload->written)
        if (!prepare_step(player, *step))
            return FAIL_IN(bench->error, "%s", (*step)->place);
    return arena_check(bench->arena, bench->error);
}
