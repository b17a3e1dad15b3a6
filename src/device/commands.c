#include "device/commands.h"

#include <string.h>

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
    static const cl_profiling_info queries[STAMP_COUNT] = {
        CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_START,
        CL_PROFILING_COMMAND_END};
    const cl_ulong unwritten = UINT64_C(0xFEEDFACECAFEF00D);
    for (unsigned stamp = 0; stamp < STAMP_COUNT; stamp++) {
        cl_ulong value = unwritten;
        if (clGetEventProfilingInfo(event, queries[stamp], sizeof value, &value, NULL) !=
            CL_SUCCESS)
            row->refused |= (uint8_t)STAMP_BIT(stamp);
        else if (value == unwritten)
            row->unwritten |= (uint8_t)STAMP_BIT(stamp);
        else
            row->stamps[stamp] = value;
    }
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
