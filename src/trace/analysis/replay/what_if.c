#include "trace/analysis/replay/what_if.h"

/* Up to the first, a transfer takes about as long as an empty one. */
enum { SMALL_BYTES = 16384, ARGUMENT_BYTES = 64 };

static bool is_small_transfer(const struct timed_command *timed)
{
    const uint64_t bytes = timed->command->size;
    return timed->kind == COMMAND_COPY && bytes > 0 && bytes <= SMALL_BYTES;
}

bool transfer_is_avoidable(const struct timed_command *timed)
{
    const struct traced_command *command = timed->command;
    const struct timed_command *next = timeline_next(timed);
    if (!next || !is_small_transfer(timed))
        return false;

    if (next->kind == COMMAND_KERNEL)
        return command->function == FUNCTION_clEnqueueWriteBuffer &&
               command->size <= ARGUMENT_BYTES;
    return is_small_transfer(next) && next->command->function == command->function;
}
