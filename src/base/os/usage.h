/* What this process and the others use of the machine. What cannot be told is NaN. */
#pragma once

/* Of all of this process's threads. It takes some microseconds for each. */
double usage_cpu_ns(void);
double usage_cpu_step_ns(void);

/* Of all CPUs, less that of this process and of its children that have ended. Only differences
 * have a meaning, and only over some tenths of a second. */
double usage_others_cpu_ns(void);

double usage_resident_bytes(void);
