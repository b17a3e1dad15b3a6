/* Writes this process's spool. The caller holds the layer's lock, unless it says otherwise. */
#pragma once

#include "trace/spool_format.h"

/* False where this process is not being traced, or its spool cannot be made. Needs no lock. */
bool spool_start(void);

/* Whether commands are still recorded, and not just counted. Needs no lock. */
bool spool_has_room(void);

bool spool_add(enum spool_kind kind, const void *record, size_t size);

/* Gives the command's number, or counts it under its name and returns false. */
bool spool_add_command(const struct spool_command *command, bool is_kernel, uint32_t *number);

/* Notes which kernel this thread launched last. */
void spool_add_call(struct traced_call call);

/* False unless this thread's latest record is a call, and can still be replaced. */
bool spool_read_latest_call(struct traced_call *call);
void spool_replace_latest_call(const struct traced_call *call);

/* For every call, whether or not it gets a record. */
void spool_count_call(enum function function, int64_t time_ns);

/* Ends the recording, and leaves the errno for the report. */
void spool_fail(int cause);

/* After a fork: the next record starts a spool of the child's own. */
void spool_forget(void);
