#include "host_time.h"

#include "virtual_clock.h"

#include <dlfcn.h>
#include <string.h>
#include <time.h>

static const int64_t ns_per_second = 1000000000;

/* A sleep overshoots, so the last stretch of a wait is spun. */
static const int64_t longest_spin_ns = 300000;

static const struct virtual_clock *virtual_clock;
static int64_t offset_ns;

static const struct virtual_clock *find_virtual_clock(void)
{
    const void *symbol = dlsym(RTLD_DEFAULT, "cllatency_sim_clock_attach");
    const struct virtual_clock *(*attach)(void);
    memcpy(&attach, &symbol, sizeof attach);
    return symbol ? attach() : NULL;
}

static int64_t monotonic_ns(void)
{
    if (virtual_clock)
        return virtual_clock->now_ns();
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * ns_per_second + now.tv_nsec;
}

void host_time_start(void)
{
    virtual_clock = find_virtual_clock();
    offset_ns = TIME_AT_START_NS - monotonic_ns();
}

bool host_time_is_virtual(void)
{
    return virtual_clock != NULL;
}

int64_t host_now_ns(void)
{
    return monotonic_ns() + offset_ns;
}

static void sleep_for(int64_t duration_ns)
{
    const struct timespec duration = {duration_ns / ns_per_second, duration_ns % ns_per_second};
    nanosleep(&duration, NULL);
}

void host_wait_until(int64_t time_ns)
{
    if (virtual_clock) {
        virtual_clock->advance_to(time_ns - offset_ns);
        return;
    }
    for (int64_t now_ns = host_now_ns(); now_ns < time_ns; now_ns = host_now_ns()) {
        if (time_ns - now_ns > longest_spin_ns)
            sleep_for(time_ns - now_ns - longest_spin_ns);
    }
}

void host_spend(int64_t duration_ns)
{
    if (duration_ns > 0)
        host_wait_until(host_now_ns() + duration_ns);
}

void host_sleep_until(int64_t time_ns)
{
    const int64_t asleep_ns = time_ns - host_now_ns();
    host_wait_until(time_ns);
    if (asleep_ns > 0)
        host_charge(-asleep_ns);
}

void host_charge(int64_t cpu_ns)
{
    if (virtual_clock)
        virtual_clock->charge(cpu_ns);
}
