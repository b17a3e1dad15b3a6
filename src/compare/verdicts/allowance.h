/* The model of noise: how much of a change the machine, and not the driver, could explain. The
 * constants are measured; docs/comparison-method.md says how. */
#pragma once

#include "compare/sides/hosts.h"

/* The numbers of both structs are logarithms of new over base, but for `run_effect`. */
struct host_drift {
    double of_control[CONTROL_COUNT]; /* NaN where a side lacks the control. */
    double certain;  /* The largest drift that the controls' own noise cannot explain. */
    double of_delay; /* Of the delay kernel's calibration. */
    bool is_other_host;
};

struct allowance {
    double slower;     /* Zero or more. */
    double faster;     /* Zero or less. */
    double masking;    /* Drift that could hide a change of the opposite sign. */
    double run_effect; /* See shift_unpaired. */
};

struct host_drift host_drift_between(struct arena *scratch, const struct subject *base,
                                     const struct subject *new);

/* For sides that took turns, and so differ only in the delay kernel's calibration. */
struct allowance allowance_for_delay(const struct host_drift *drift,
                                     const struct figure_kind *kind);

/* For sides that were measured at different times. It includes the allowance for the delay. */
struct allowance allowance_for_host(const struct host_drift *drift, const struct run *device,
                                    const struct figure_kind *kind, bool is_tail);
