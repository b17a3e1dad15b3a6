/* The host's clock on Linux. */
#include "base/os/clock.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

static int64_t read_clock_ns(clockid_t clock)
{
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? now.tv_sec * (int64_t)NS_PER_S + now.tv_nsec : 0;
}

int64_t clock_now_ns(void)
{
    return read_clock_ns(CLOCK_MONOTONIC);
}

void clock_sleep_ns(int64_t duration_ns)
{
    struct timespec left = {duration_ns / (int64_t)NS_PER_S, duration_ns % (int64_t)NS_PER_S};
    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

void clock_nap_ns(int64_t duration_ns)
{
    clock_sleep_ns(duration_ns);
}

uint64_t clock_nonce(void)
{
    const uint64_t mixed = ((uint64_t)read_clock_ns(CLOCK_REALTIME) ^ (uint64_t)getpid() << 40) *
                           UINT64_C(0x9E3779B97F4A7C15);
    return mixed ^ mixed >> 32;
}
