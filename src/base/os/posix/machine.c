/* This machine on Linux, from /proc, /sys and the scheduler. */
#include "base/os/machine.h"

#include <errno.h>
#include <glob.h>
#include <malloc.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "base/number.h"
#include "base/os/file.h"
#include "base/string.h"
#include "base/utf8.h"

/* What follows `key` and its punctuation on the first line that starts with it. */
static const char *read_value(struct arena *arena, const char *path, const char *key)
{
    const size_t limit = (size_t)16 << 20;
    struct text content = {0};
    struct error absent;
    const char *cursor = NULL;
    if (file_read(path, limit, &content, &absent))
        cursor = text_string(&content);

    const char *value = NULL;
    char line[256];
    while (!value && string_next_item(&cursor, '\n', line, sizeof line)) {
        if (!string_starts_with(line, key))
            continue;

        char *rest = line + strlen(key);
        rest += strspn(rest, " \t:=\"");
        rest[strcspn(rest, "\"")] = '\0';
        value = utf8_clean(arena, rest);
    }

    text_release(&content);
    return value;
}

/* Only one of these two clocks runs on through a suspend. */
static double time_suspended_ns(void)
{
    struct timespec awake;
    struct timespec booted;
    if (clock_gettime(CLOCK_MONOTONIC, &awake) != 0 || clock_gettime(CLOCK_BOOTTIME, &booted) != 0)
        return NAN;

    const double seconds = round((double)(booted.tv_sec - awake.tv_sec) +
                                 (double)(booted.tv_nsec - awake.tv_nsec) / NS_PER_S);
    return seconds > 0 ? seconds * NS_PER_S : (double)NAN;
}

/* A machine without a battery lists no supply at all. */
static const char *power_source(struct arena *arena)
{
    struct strings supplies = {0};
    IGNORE_FAILURE(folder_list(arena, "/sys/class/power_supply", &supplies, &(struct error){0}));

    const char *source = NULL;
    FOR_EACH (const char *, supply, &supplies) {
        if (!string_equal(read_value(arena, path_join(arena, *supply, "type"), ""), "Mains"))
            continue;
        if (string_equal(read_value(arena, path_join(arena, *supply, "online"), ""), "1"))
            return "mains";
        source = "battery";
    }
    return source;
}

struct machine machine_describe(struct arena *arena)
{
    const long cpu_count = sysconf(_SC_NPROCESSORS_ONLN);
    struct machine machine = {
        .system = read_value(arena, "/etc/os-release", "PRETTY_NAME"),
        .cpu = read_value(arena, "/proc/cpuinfo", "model name"),
        .governor = read_value(arena, "/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", ""),
        .power_source = power_source(arena),
        .cpu_count = cpu_count > 0 ? (double)cpu_count : (double)NAN,
    };
    if (getloadavg(&machine.load, 1) != 1)
        machine.load = NAN;
    machine.suspended_ns = time_suspended_ns();

    struct utsname names;
    if (uname(&names) == 0) {
        machine.name = utf8_clean(arena, names.nodename);
        machine.kernel = arena_format(arena, "%s %s", names.sysname, names.release);
        machine.architecture = arena_copy(arena, names.machine);
    }

    return machine;
}

double machine_memory_bytes(void)
{
    const long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (double)pages * (double)sysconf(_SC_PAGESIZE) : (double)NAN;
}

void machine_trim_heap(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

const char *machine_affinity(struct arena *arena)
{
    return read_value(arena, "/proc/thread-self/status", "Cpus_allowed_list");
}

bool machine_pin(const char *cpus, struct error *error)
{
    struct cpu_list list;
    TRY(cpu_list_parse(cpus, &list, error));

    cpu_set_t wanted;
    CPU_ZERO(&wanted);
    for (size_t cpu = 0; cpu < MOST_CPUS; cpu++)
        if (list.has[cpu])
            CPU_SET(cpu, &wanted);

    /* The kernel drops absent CPUs from the set without a word. */
    cpu_set_t granted;
    if (sched_setaffinity(0, sizeof wanted, &wanted) != 0 ||
        sched_getaffinity(0, sizeof granted, &granted) != 0 || !CPU_EQUAL(&wanted, &granted))
        return FAIL(error, ERROR_USAGE, "not all of the CPUs %s are available", cpus);
    return true;
}

bool machine_move_to(const char *cpu, struct error *error)
{
    return machine_check_pin(cpu, error);
}

void machine_call_kernel(void)
{
    syscall(SYS_getppid);
}

/* It tries the pinning and undoes it, which also moves this thread to those CPUs. */
bool machine_check_pin(const char *cpus, struct error *error)
{
    cpu_set_t before;
    if (sched_getaffinity(0, sizeof before, &before) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot read the CPU affinity: %s", strerror(errno));

    const bool pinned = machine_pin(cpus, error);
    if (sched_setaffinity(0, sizeof before, &before) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot restore the CPU affinity: %s", strerror(errno));
    return pinned;
}

double machine_numa_node(void)
{
    unsigned cpu = 0;
    unsigned node = 0;
    if (syscall(SYS_getcpu, &cpu, &node, NULL) != 0)
        return NAN;
    return node;
}

double machine_pci_numa_node(const char *pci_address)
{
    struct arena scratch = {0};
    const char *text = read_value(
        &scratch, arena_format(&scratch, "/sys/bus/pci/devices/%s/numa_node", pci_address), "");

    double node = NAN;
    if (!text || !number_parse(text, &node) || node < 0)
        node = NAN;

    arena_release(&scratch);
    return node;
}

const char *machine_amd_pci_address(struct arena *arena, const char *without_domain)
{
    const char *pattern = arena_format(arena, "/sys/bus/pci/drivers/amdgpu/*:%s", without_domain);
    glob_t found = {0};
    const char *address = NULL;
    if (glob(pattern, 0, NULL, &found) != 0)
        address = arena_format(arena, "0000:%s", without_domain);
    else if (found.gl_pathc == 1)
        address = arena_copy(arena, path_name(found.gl_pathv[0]));

    globfree(&found);
    return address;
}

bool machine_random(unsigned char *bytes, size_t size, struct error *error)
{
    if (getentropy(bytes, size) != 0)
        return FAIL(error, ERROR_SYSTEM, "cannot get random bytes: %s", strerror(errno));
    return true;
}

const char *adapter_gpu_scheduling(const unsigned char *luid, const char *pci_address)
{
    (void)luid;
    (void)pci_address;
    return NULL;
}
