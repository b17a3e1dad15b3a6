/* A word of host memory that a kernel raises, and that the host sees without asking the driver. */
#pragma once

#include "device/kernel.h"

struct flag {
    struct kernel kernel; /* Its first act raises the flag. */
    volatile cl_uint *word;
};

/* `memory` is one of HOST_MEMORY_NAMES. The bench releases it, before the queue. */
MUST_CHECK bool flag_create(struct bench *bench, const char *memory, cl_command_queue queue,
                            struct flag *flag);

/* Lowers the flag, launches and flushes, watches for at most `patience_ns`, and finishes. The row
 * gets the host's times; its host_seen is 0 if the flag stayed down. `event` may be NULL. */
MUST_CHECK bool flag_launch(struct bench *bench, cl_command_queue queue, const struct flag *flag,
                            double patience_ns, struct command_row *row, cl_event *event);
