#pragma once

#include "model/scan.h"

extern const struct shape scan_shape;
