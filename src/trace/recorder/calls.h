/* Records the calls that enqueue no command. */
#pragma once

#include "trace/recorder/queues.h"

/* Call it as soon as the driver has returned, without the lock. The kind is CALL_OTHER. */
struct traced_call call_ended(enum function function, int64_t begin_ns);

/* Needs the lock. */
void call_spool(struct traced_call call);

/* These take it. */
void call_record(struct traced_call call);
void call_record_plain(enum function function, int64_t begin_ns);
