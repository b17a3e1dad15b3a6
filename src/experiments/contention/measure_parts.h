#pragma once

#include "device/bench.h"

MUST_CHECK bool measure_threads(struct bench *bench, size_t count);

/* It leaves the bench without a context. */
MUST_CHECK bool measure_two_devices(struct bench *bench);
