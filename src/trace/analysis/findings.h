#pragma once

#include "findings/inquiry.h"

/* For findings_add. */
void find_in_trace(const struct inquiry *inquiry);
