/* Events wait here until they are read and released in one batch, outside any timed region. */
#pragma once

#include "device/bench.h"

/* Live events exhaust some drivers. A gap chain needs the most; others collect sooner. */
enum { MOST_COMMANDS = 1000, COMMAND_BATCH = 250 };

MUST_CHECK bool commands_prepare(struct bench *bench);

/* The caller collects or releases before there are more than MOST_COMMANDS. */
static inline struct command *command_next(struct bench *bench)
{
    return &bench->commands[bench->command_count++];
}

/* The place for the next command's event, or NULL if none is wanted. */
static inline cl_event *event_if(struct bench *bench, bool is_wanted)
{
    return is_wanted ? &command_next(bench)->event : NULL;
}

/* Call it right after the wait for the last `count` commands. */
MUST_CHECK bool commands_mark_done(struct bench *bench, size_t count);

static inline bool commands_are_due(const struct bench *bench)
{
    return bench->command_count >= COMMAND_BATCH;
}

/* Fills in the four stamps of a complete event. A refusal is recorded, not an error. */
void stamps_read(cl_event event, struct command_row *row);

/* Adds the commands from `first` on to the table, if there is one, with their stamps, and releases
 * all. */
MUST_CHECK bool commands_collect(struct bench *bench, size_t first, struct command_table *table);
MUST_CHECK bool commands_release(struct bench *bench, struct error *error);
