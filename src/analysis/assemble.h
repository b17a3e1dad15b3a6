#pragma once

#include "model/recording.h"
#include "model/report.h"

/* Audits what a device's processes recorded, and fills in its timestamps, results and events.
 * The device's processes and capabilities must be there already. Results follow the order of
 * `experiments`; a recording without samples only names them. */
MUST_CHECK bool assemble_device(struct arena *arena, const struct strings *experiments,
                                const struct recordings *recordings, double stamp_scale,
                                struct device_report *device, struct error *error);
