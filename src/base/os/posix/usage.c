#include "base/os/usage.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/number.h"
#include "base/os/file.h"

static double timespec_ns(struct timespec time)
{
    return (double)time.tv_sec * NS_PER_S + (double)time.tv_nsec;
}

/* A thread that is running is only charged at the next tick, or when its own clock is read. */
static bool charge_threads(void)
{
    enum { SCHEDULER_CLOCK_OF_THREAD = 6 };
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return false;

    for (const struct dirent *entry = readdir(threads); entry; entry = readdir(threads)) {
        const unsigned id = (unsigned)strtoul(entry->d_name, NULL, 10);
        struct timespec unused;
        (void)clock_gettime((clockid_t)(~id << 3 | SCHEDULER_CLOCK_OF_THREAD), &unused);
    }
    return closedir(threads) == 0;
}

double usage_cpu_ns(void)
{
    struct timespec used;
    if (!charge_threads() || clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used) != 0)
        return NAN;
    return timespec_ns(used);
}

double usage_cpu_step_ns(void)
{
    struct timespec step;
    if (clock_getres(CLOCK_PROCESS_CPUTIME_ID, &step) != 0)
        return NAN;
    return timespec_ns(step);
}

/* The first numbers of a file of /proc. */
static bool read_numbers(const char *path, double *numbers, size_t count)
{
    const size_t limit = (size_t)16 << 20;
    struct text content = {0};
    bool is_read = file_read(path, limit, &content, &(struct error){0});

    const char *cursor = text_string(&content);
    for (size_t i = 0; i < count && is_read; i++) {
        cursor += strcspn(cursor, "0123456789");
        is_read = number_scan(&cursor, &numbers[i]);
    }

    text_release(&content);
    return is_read;
}

static double used_ns(int who)
{
    struct rusage usage;
    if (getrusage(who, &usage) != 0)
        return NAN;

    const double seconds = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec);
    const double microseconds = (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
    return seconds * NS_PER_S + microseconds * NS_PER_US;
}

double usage_others_cpu_ns(void)
{
    enum { USER, NICE, SYSTEM, COLUMNS };
    double ticks[COLUMNS];
    if (!read_numbers("/proc/stat", ticks, COLUMNS))
        return NAN;

    const double tick_ns = NS_PER_S / (double)sysconf(_SC_CLK_TCK);
    const double all_ns = (ticks[USER] + ticks[NICE] + ticks[SYSTEM]) * tick_ns;
    return all_ns - used_ns(RUSAGE_SELF) - used_ns(RUSAGE_CHILDREN);
}

double usage_resident_bytes(void)
{
    enum { MAPPED, RESIDENT, COLUMNS };
    double pages[COLUMNS];
    if (!read_numbers("/proc/self/statm", pages, COLUMNS))
        return NAN;
    return pages[RESIDENT] * (double)sysconf(_SC_PAGESIZE);
}
