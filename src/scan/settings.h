/* Finds the one setting that helps a device most, if any does. */
#pragma once

#include "scan/scan.h"

/* Adds each device that the plan selects to `scan`, which brings its threshold. */
MUST_CHECK bool scan_settings(const struct scanning *scanning, const struct plan *plan,
                              struct scan *scan, struct error *error);
