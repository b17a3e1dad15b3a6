#pragma once

#include "experiments/spec.h"

/* As in "idle.after_100us". */
const char *idle_id_after(struct arena *arena, double pause_ns);

/* Long pauses get fewer samples, or they would take most of a sweep. */
size_t idle_samples_after(const struct properties *values, double pause_ns);
