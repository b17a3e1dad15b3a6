/* An LD_PRELOAD library that replaces CLOCK_MONOTONIC with a counter, so that tests are exact. */
#include "virtual_clock.h"

#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define NS_PER_SECOND INT64_C(1000000000)

/* So many readings of one time mean that the program spins until the clock moves. A thread that has
 * spun before needs fewer. */
enum { READINGS_OF_A_FIRST_SPIN = 1000, READINGS_OF_A_SPIN = 20 };

/* Each further reading moves it by this part of the spin so far, and a little. So a spin of any
 * length ends soon, and hardly late. */
enum { PARTS_OF_A_SPIN = 100, LEAST_STEP_NS = 10 };

static bool is_active;
static int64_t suspended_s;
static _Atomic int64_t time_now_ns = 1000 * NS_PER_SECOND;
static _Atomic int64_t charged_ns;
static _Atomic int64_t read_cost_ns = 1000;
static int (*next_clock_gettime)(clockid_t, struct timespec *);

static bool wants_virtual_time(const char *program)
{
    return strcmp(program, "cllatency-worker") == 0 ||
           strncmp(program, "virtual-", strlen("virtual-")) == 0;
}

__attribute__((constructor)) static void set_up(void)
{
    const void *next = dlsym(RTLD_NEXT, "clock_gettime");
    memcpy(&next_clock_gettime, &next, sizeof next_clock_gettime);

    const char *tick = getenv("CLLATENCY_SIM_HOST_TICK");
    if (tick && *tick)
        read_cost_ns = strtoll(tick, NULL, 10);

    const char *suspended = getenv("CLLATENCY_SIM_SUSPENDED");
    if (suspended)
        suspended_s = strtoll(suspended, NULL, 10);
    is_active = wants_virtual_time(program_invocation_short_name);
}

static int64_t now_ns(void)
{
    return time_now_ns;
}

static void advance_to(int64_t time_ns)
{
    int64_t seen_ns = time_now_ns;
    while (seen_ns < time_ns && !atomic_compare_exchange_weak(&time_now_ns, &seen_ns, time_ns))
        continue;
}

static void charge(int64_t cpu_ns)
{
    charged_ns += cpu_ns;
}

EXPORTED const struct virtual_clock *cllatency_sim_clock_attach(void)
{
    static const struct virtual_clock interface = {now_ns, advance_to, charge};
    read_cost_ns = 0;
    return is_active ? &interface : NULL;
}

/* A sanitizer's runtime may read the clock before any constructor has run. */
static int read_real_clock(clockid_t clock_id, struct timespec *tp)
{
    return next_clock_gettime ? next_clock_gettime(clock_id, tp)
                              : (int)syscall(SYS_clock_gettime, clock_id, tp);
}

static int64_t read_virtual_clock(void)
{
    static _Thread_local int64_t last_ns;
    static _Thread_local int64_t spin_begin_ns;
    static _Thread_local int64_t repeats;
    static _Thread_local int64_t needed = READINGS_OF_A_FIRST_SPIN;
    const int64_t time_ns = atomic_fetch_add(&time_now_ns, read_cost_ns);
    repeats = time_ns == last_ns ? repeats + 1 : 0;
    last_ns = time_ns;
    if (repeats < needed) {
        spin_begin_ns = time_ns;
        return time_ns;
    }

    needed = READINGS_OF_A_SPIN;
    last_ns += LEAST_STEP_NS + (time_ns - spin_begin_ns) / PARTS_OF_A_SPIN;
    advance_to(last_ns);
    return last_ns;
}

EXPORTED int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    if (clock_id == CLOCK_BOOTTIME) {
        const int status = clock_gettime(CLOCK_MONOTONIC, tp);
        tp->tv_sec += suspended_s;
        return status;
    }
    if (!is_active || (clock_id != CLOCK_MONOTONIC && clock_id != CLOCK_PROCESS_CPUTIME_ID))
        return read_real_clock(clock_id, tp);

    const int64_t time_ns =
        clock_id == CLOCK_MONOTONIC ? read_virtual_clock() : time_now_ns + charged_ns;
    *tp = (struct timespec){time_ns / NS_PER_SECOND, time_ns % NS_PER_SECOND};
    return 0;
}

/* Lets a test list devices under /sys in a folder of its own. */
EXPORTED int glob(const char *pattern, int flags, int (*errfunc)(const char *, int), glob_t *pglob)
{
    __typeof__(glob) *next_glob;
    const void *next = dlsym(RTLD_NEXT, "glob");
    memcpy(&next_glob, &next, sizeof next_glob);

    char moved[4096];
    const char *root = getenv("CLLATENCY_SIM_ROOT");
    if (root && strncmp(pattern, "/sys/", strlen("/sys/")) == 0 &&
        snprintf(moved, sizeof moved, "%s%s", root, pattern) > 0)
        pattern = moved;
    return next_glob(pattern, flags, errfunc, pglob);
}

static bool is_valid_duration(const struct timespec *duration)
{
    return duration->tv_sec >= 0 && duration->tv_nsec >= 0 && duration->tv_nsec < NS_PER_SECOND;
}

EXPORTED int nanosleep(const struct timespec *requested_time, struct timespec *remaining)
{
    if (is_active && is_valid_duration(requested_time)) {
        const int64_t duration_ns =
            requested_time->tv_sec * NS_PER_SECOND + requested_time->tv_nsec;
        time_now_ns += duration_ns;
        charge(-duration_ns);
        return 0;
    }
    const int error = clock_nanosleep(CLOCK_MONOTONIC, 0, requested_time, remaining);
    if (error == 0)
        return 0;
    errno = error;
    return -1;
}
