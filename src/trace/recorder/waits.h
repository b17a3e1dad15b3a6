#pragma once

#include "trace/recorder/layer.h"

/* Records a question about an event's status, which was answered with `state`. */
void poll_record(struct traced_call call, cl_event event, cl_int state);
