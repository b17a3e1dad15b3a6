/* The part of `pipeline` that asks whether the driver holds work until a flush. */
#pragma once

#include "experiments/measure.h"

MUST_CHECK bool measure_held_work(struct bench *bench, cl_command_queue queue);
