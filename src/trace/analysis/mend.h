/* The changes that findings propose. Each finding also has a call_filter, which picks the calls
 * that its change concerns. */
#pragma once

#include "trace/analysis/timeline.h"

enum mend {
    MEND_NOTHING,
    MEND_WAITS,           /* The waits go, and the transfers no longer block. */
    MEND_SHORT_KERNELS,   /* The launches are merged in pairs. */
    MEND_SMALL_TRANSFERS, /* Each goes with the next one, or becomes a kernel's argument. */
    MEND_HOST_CALLS,      /* The calls go. */
    MEND_OWN_WORK,        /* The pauses before the calls go. */
    MEND_FLUSHES,         /* A flush follows each command. */
    MEND_CROSSINGS,       /* The commands go into the queue of the one before. */
    MEND_GROWTH,          /* What the calls make is released. */
};

struct what_if {
    enum mend mend;
    struct strings kernels; /* For MEND_WAITS and MEND_SHORT_KERNELS. */
};

/* A transfer of up to SMALL_BYTES takes about as long as an empty one. */
enum { SMALL_BYTES = 16384, ARGUMENT_BYTES = 64 };

static inline bool is_small_transfer(const struct timed_command *timed)
{
    const uint64_t bytes = timed->command->size;
    return timed->kind == COMMAND_COPY && bytes > 0 && bytes <= SMALL_BYTES;
}

/* Whether it is a small transfer that could go with the next one, or be a kernel's argument. */
static inline bool transfer_is_avoidable(const struct timed_command *timed)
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
