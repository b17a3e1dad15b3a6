#include "device/commands.h"

#include <string.h>

#include "base/os/clock.h"
#include "device/stamps.h"

bool commands_prepare(struct bench *bench)
{
    if (!bench->commands)
        bench->commands = arena_alloc(bench->arena, MOST_COMMANDS, sizeof *bench->commands);
    if (!bench->commands)
        return FAIL_MEMORY(bench->error);

    /* Touched now, so that no page fault lands in a timed region. */
    memset(bench->commands, 0, MOST_COMMANDS * sizeof *bench->commands);
    return true;
}

void stamps_read(cl_event event, struct command_row *row)
{
    for (unsigned stamp = 0; stamp < STAMP_COUNT; stamp++)
        stamp_read(clGetEventProfilingInfo, event, stamp, row);
}

bool commands_mark_done(struct bench *bench, size_t count)
{
    const int64_t done_ns = clock_now_ns();
    for (size_t i = bench->command_count - count; i < bench->command_count; i++)
        bench->commands[i].row.host_done = done_ns;
    return bench_pulse(bench, done_ns);
}

bool commands_collect(struct bench *bench, size_t first, struct command_table *table)
{
    for (size_t i = first; table && i < bench->command_count; i++) {
        stamps_read(bench->commands[i].event, &bench->commands[i].row);
        LIST_PUSH(bench->arena, &table->rows, bench->commands[i].row);
    }

    TRY(arena_check(bench->arena, bench->error));
    return commands_release(bench, bench->error);
}

bool commands_release(struct bench *bench, struct error *error)
{
    bool clean = true;
    for (size_t i = 0; i < bench->command_count; i++) {
        if (bench->commands[i].event)
            clean &= CL_CALL(error, clReleaseEvent, bench->commands[i].event);
        bench->commands[i] = (struct command){0};
    }
    bench->command_count = 0;
    return clean;
}
