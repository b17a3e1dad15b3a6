/* Command rows for tests of the analysis. */
#pragma once

#include "model/recording.h"

/* Beyond 2^53, as NVIDIA's are. */
#define ROW_ORIGIN UINT64_C(1798196349792855713)

/* Launches 100 µs apart, with phases of 3, 4 and 5 µs in a round trip of 13. */
static inline struct command_row sound_row(size_t index)
{
    const int64_t begin_ns = 100000 * (int64_t)(index + 1);
    const uint64_t queued = ROW_ORIGIN + 100001 * (uint64_t)index;
    return (struct command_row){.stamps = {queued, queued + 3000, queued + 7000, queued + 12000},
                                .host_begin = begin_ns,
                                .host_enqueued = begin_ns + 2000,
                                .host_done = begin_ns + 13000};
}

static inline struct command_table sound_table(struct arena *arena, size_t rows)
{
    struct command_table table = {.variant = ""};
    LIST_PUSH(arena, &table.names, "copy");
    for (size_t i = 0; i < rows; i++)
        LIST_PUSH(arena, &table.rows, sound_row(i));
    return table;
}
