#include "base/os/usage.h"

#include <math.h>

#include "base/os/win32/system.h"
/* It needs what windows.h declares. */
#include <psapi.h>

static double filetime_ns(FILETIME time)
{
    return 100 * (ldexp(time.dwHighDateTime, 32) + time.dwLowDateTime);
}

double usage_cpu_ns(void)
{
    FILETIME created;
    FILETIME ended;
    FILETIME in_kernel;
    FILETIME in_user;
    if (!GetProcessTimes(GetCurrentProcess(), &created, &ended, &in_kernel, &in_user))
        return NAN;
    return filetime_ns(in_kernel) + filetime_ns(in_user);
}

/* A whole tick is charged to whichever thread it finds running. */
double usage_cpu_step_ns(void)
{
    return NS_PER_S / 64;
}

/* Windows keeps no sum for a process's children. */
double usage_others_cpu_ns(void)
{
    return NAN;
}

double usage_resident_bytes(void)
{
    PROCESS_MEMORY_COUNTERS counters;
    if (!K32GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters))
        return NAN;
    return (double)counters.WorkingSetSize;
}
