/* The part of `pipeline` that asks whether the driver holds work until a flush. */
#pragma once

#include "experiments/experiment.h"

void declare_held_work(struct bench *bench, struct recording *recording);
MUST_CHECK bool measure_held_work(struct bench *bench, struct recording *recording,
                                  cl_command_queue queue);
