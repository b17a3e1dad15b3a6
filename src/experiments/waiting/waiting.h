#pragma once

#include "experiments/spec.h"

/* Enough for each way to last many steps of the clock that counts CPU time. */
size_t waiting_kernel_count(const struct properties *values);
