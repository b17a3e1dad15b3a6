/* Reads what the recorder left, process by process, into one trace. */
#pragma once

#include "model/trace.h"

struct spool_reader {
    struct arena *arena; /* For texts. */
    struct arena lists;  /* For the bulk, which the report does not need. */
    struct trace trace;
    size_t spools;
    size_t commands;     /* Recorded so far; the trace's limit holds for all processes together. */
    const char *failure; /* The latest reason why a spool is not whole. */
};

/* A damaged spool gives what is sound of it, and a failure. */
MUST_CHECK bool spool_read(struct spool_reader *reader, const char *path, struct error *error);
