#pragma once

#include "reporter/formats.h"

/* The span, the commands before which the device was idle longest, and the host's waits. */
void text_trace(const struct rendering *rendering, const struct device_report *device);
