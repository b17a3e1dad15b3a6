#include "device/commands.h"

#include <string.h>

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

bool commands_collect(struct bench *bench, size_t first, struct command_table *table)
{
    if (!LIST_RESERVE(bench->arena, &table->rows, bench->command_count - first))
        return FAIL_MEMORY(bench->error);
    for (size_t i = first; i < bench->command_count; i++) {
        stamps_read(bench->commands[i].event, &bench->commands[i].row);
        table->rows.items[table->rows.count++] = bench->commands[i].row;
    }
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
