/* What the parts of the layer share. */
#pragma once

#include <stdbool.h>

#include "trace/recorder/entry_points.h"

/* The next layer, the loader, or under the hooks the drivers themselves. */
extern cl_icd_dispatch below;
void layer_set_below(const cl_icd_dispatch *target, size_t size);

/* False once the program has closed its loader, and `below` leads nowhere. */
bool layer_has_loader(void);
bool layer_keep_loader_open(void);

#define DECLARE_TRACED(function, ...) __typeof__(function) traced_##function;
TRACED_CALLS(DECLARE_TRACED)

/* One lock guards the spool, the names and the queues. It is never held across a call into the
 * driver, which may call the program back. */
void layer_lock(void);
bool layer_lock_within_a_second(void);
void layer_unlock(void);

/* Answers a query by the rules of OpenCL's clGet*Info calls. */
cl_int layer_answer(const void *answer, size_t answer_size, size_t room, void *value, size_t *size);
