#pragma once

#include "device/bench.h"

MUST_CHECK bool measure_live_objects(struct bench *bench);
