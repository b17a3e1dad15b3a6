/* The host's clock: virtual if the clock library is preloaded and active, else real. */
#ifndef SIM_HOST_TIME_H
#define SIM_HOST_TIME_H

#include <stdbool.h>
#include <stdint.h>

#define TIME_AT_START_NS (INT64_C(1) << 40)

void host_time_start(void);
bool host_time_is_virtual(void);

/* Reads 2^40 when the driver starts, so that a narrow counter wraps at a predictable moment. */
int64_t host_now_ns(void);

/* Call these without the driver's lock. */
void host_wait_until(int64_t time_ns);
void host_spend(int64_t duration_ns);

/* These differ from the above only in the CPU time of a process that keeps virtual time. */
void host_sleep_until(int64_t time_ns);
void host_charge(int64_t cpu_ns);

#endif
