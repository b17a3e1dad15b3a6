/* Takes in the records of one process's spool. */
#pragma once

#include "base/text.h"
#include "trace/launch/spool_reader.h"
#include "trace/spool_format.h"

/* Where one of the spool's names or commands went. */
struct place {
    uint32_t device;
    uint32_t index;
};

LIST_TYPE(places, struct place);

struct spooled_process {
    struct spool_reader *reader;
    struct arena scratch;
    struct spool_head head;
    size_t device_count;
    struct inventory devices[SPOOL_MOST_DEVICES];
    struct trace_stream streams[SPOOL_MOST_DEVICES];
    struct traced_host host;
    struct places names;
    struct places commands;
    size_t most_commands; /* That a file of its size can hold. */
    bool is_past_limit;
};

/* They follow the head. False from the first that is damaged on. */
bool records_take(struct spooled_process *process, const struct text *content);
