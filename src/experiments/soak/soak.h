#pragma once

#include "experiments/spec.h"

/* The time is cut into slices, and of each only the first block is kept. */
enum { SOAK_SLICES = 100, SLICES_AT_AN_END = 10, GROWTH_SAMPLES = 3, MOST_STALLS = 1000 };

#define TOTAL_LAUNCHES_KEY "total_launches"
#define TOTAL_GROWTH_KEY "total_growth_bytes"
