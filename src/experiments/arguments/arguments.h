#pragma once

#include "experiments/spec.h"

/* A pointer's share of the device's limit, on any device that has more than 4 GiB. */
enum { POINTER_BYTES = 8, BUFFERS_SET_EACH_TIME = 16 };

/* Those of arguments.bytes, and the device's limit where they lack it, in ascending order. */
struct number_set arguments_sizes(const struct job *job);
