/* This machine on Windows, from the registry and the scheduler. */
#include "base/os/machine.h"

#include <limits.h>
#include <math.h>

#include "base/os/win32/system.h"
#include "base/string.h"
#include "base/utf8.h"

#define VERSION_KEY L"SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion"
#define CPU_KEY L"HARDWARE\\DESCRIPTION\\System\\CentralProcessor\\0"

enum { CPUS_IN_MASK = sizeof(DWORD_PTR) * CHAR_BIT };

static const char *registry_text(struct arena *arena, const wchar_t *key, const wchar_t *name)
{
    wchar_t value[256];
    DWORD size = sizeof value;
    if (RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, NULL, value, &size) != 0)
        return NULL;
    return utf8_clean(arena, utf8_from_wide(arena, value));
}

/* The registry of Windows 11 still calls the product Windows 10. */
static const char *system_name(struct arena *arena, DWORD build)
{
    enum { FIRST_BUILD_OF_11 = 22000 };
    const char *product = string_or(registry_text(arena, VERSION_KEY, L"ProductName"), "Windows");
    const char *release = registry_text(arena, VERSION_KEY, L"DisplayVersion");

    if (build >= FIRST_BUILD_OF_11 && string_starts_with(product, "Windows 10"))
        product = arena_format(arena, "Windows 11%s", product + sizeof "Windows 10" - 1);
    if (release)
        product = arena_format(arena, "%s %s", product, release);

    /* Figures taken under Wine must not pass for those of Windows. */
    if (wine_version())
        product = arena_format(arena, "%s (Wine %s)", product, wine_version());
    return product;
}

/* GetVersionEx tells a program without a manifest that it runs on Windows 8. */
static void describe_windows(struct arena *arena, struct machine *machine)
{
    typedef LONG(WINAPI * version_getter)(OSVERSIONINFOW *);
    const version_getter get_version =
        (version_getter)module_function(GetModuleHandleW(L"ntdll.dll"), "RtlGetVersion");
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};

    DWORD revision = 0;
    DWORD size = sizeof revision;
    if (RegGetValueW(HKEY_LOCAL_MACHINE, VERSION_KEY, L"UBR", RRF_RT_REG_DWORD, NULL, &revision,
                     &size) != 0)
        revision = 0;

    if (get_version && get_version(&version) == 0)
        machine->kernel = arena_format(arena, "Windows NT %lu.%lu.%lu.%lu", version.dwMajorVersion,
                                       version.dwMinorVersion, version.dwBuildNumber, revision);
    machine->system = system_name(arena, version.dwBuildNumber);
}

/* The power plan is what a governor is elsewhere. Its name is translated, so use its GUID. */
static const char *power_plan(struct arena *arena)
{
    static const char *const known[][2] = {
        {"381b4222-f694-41f0-9685-ff5bb260df2e", "balanced"},
        {"8c5e7fda-e8bf-4a96-9a85-a6e23a8c635c", "performance"},
        {"a1841308-3541-4fab-bc81-f71556f20b4a", "powersave"},
    };

    const char *plan =
        registry_text(arena, L"SYSTEM\\CurrentControlSet\\Control\\Power\\User\\PowerSchemes",
                      L"ActivePowerScheme");
    for (size_t i = 0; plan && i < COUNT_OF(known); i++)
        if (string_equal_any_case(plan, known[i][0]))
            return known[i][1];
    return plan;
}

static const char *power_source(void)
{
    SYSTEM_POWER_STATUS status;
    if (!GetSystemPowerStatus(&status) || status.ACLineStatus > 1)
        return NULL;
    return status.ACLineStatus == 1 ? "mains" : "battery";
}

/* Windows 11 tells only what was asked for, as by the efficiency mode, and not what it chose. */
static const char *quality_of_service(void)
{
    enum { POWER_THROTTLING = 4, EXECUTION_SPEED = 1 };
    struct {
        ULONG version;
        ULONG controlled;
        ULONG throttled;
    } state = {.version = 1};

    typedef BOOL(WINAPI * getter)(HANDLE, int, void *, DWORD);
    const getter get =
        (getter)module_function(GetModuleHandleW(L"kernel32.dll"), "GetProcessInformation");
    if (!get || !get(GetCurrentProcess(), POWER_THROTTLING, &state, sizeof state) ||
        !(state.controlled & EXECUTION_SPEED))
        return NULL;
    return state.throttled & EXECUTION_SPEED ? "eco" : "high";
}

static const char *architecture(void)
{
    SYSTEM_INFO system;
    GetNativeSystemInfo(&system);
    if (system.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_AMD64)
        return "x86_64";
    return system.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_ARM64 ? "aarch64" : NULL;
}

struct machine machine_describe(struct arena *arena)
{
    const DWORD cpu_count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    struct machine machine = {
        .architecture = architecture(),
        .cpu = registry_text(arena, CPU_KEY, L"ProcessorNameString"),
        .governor = power_plan(arena),
        .power_source = power_source(),
        .qos = quality_of_service(),
        .cpu_count = cpu_count > 0 ? (double)cpu_count : (double)NAN,
        .load = NAN,
        .suspended_ns = NAN,
    };

    wchar_t name[256];
    DWORD size = COUNT_OF(name);
    if (GetComputerNameExW(ComputerNameDnsHostname, name, &size))
        machine.name = utf8_clean(arena, utf8_from_wide(arena, name));

    describe_windows(arena, &machine);
    return machine;
}

double machine_memory_bytes(void)
{
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? (double)status.ullTotalPhys : (double)NAN;
}

/* Windows' heap does this by itself. */
void machine_trim_heap(void)
{
}

const char *machine_affinity(struct arena *arena)
{
    DWORD_PTR own = 0;
    DWORD_PTR all = 0;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &own, &all) || own == 0)
        return NULL;

    struct cpu_list list = {0};
    for (size_t cpu = 0; cpu < CPUS_IN_MASK; cpu++)
        list.has[cpu] = own >> cpu & 1;
    return cpu_list_text(arena, &list);
}

/* Only the CPUs of this process's processor group can be named. */
static MUST_CHECK bool parse_mask(const char *cpus, DWORD_PTR *mask, struct error *error)
{
    struct cpu_list list;
    TRY(cpu_list_parse(cpus, &list, error));

    DWORD_PTR own = 0;
    DWORD_PTR all = 0;
    if (!GetProcessAffinityMask(GetCurrentProcess(), &own, &all))
        return fail_with_last_error(error, ERROR_SYSTEM, "read", "the CPU affinity");

    for (size_t cpu = 0; cpu < MOST_CPUS; cpu++) {
        const DWORD_PTR bit = cpu < CPUS_IN_MASK ? (DWORD_PTR)1 << cpu : 0;
        if (list.has[cpu] && !(all & bit))
            return FAIL(error, ERROR_USAGE, "not all of the CPUs %s are available", cpus);
        if (list.has[cpu])
            *mask |= bit;
    }
    return true;
}

/* New threads take the process's affinity, not that of the thread that starts them. */
bool machine_pin(const char *cpus, struct error *error)
{
    DWORD_PTR mask = 0;
    TRY(parse_mask(cpus, &mask, error));

    if (!SetProcessAffinityMask(GetCurrentProcess(), mask))
        return fail_with_last_error(error, ERROR_USAGE, "run on the CPUs", cpus);
    return true;
}

bool machine_check_pin(const char *cpus, struct error *error)
{
    DWORD_PTR mask = 0;
    return parse_mask(cpus, &mask, error);
}

bool machine_move_to(const char *cpu, struct error *error)
{
    DWORD_PTR mask = 0;
    TRY(parse_mask(cpu, &mask, error));

    const DWORD_PTR before = SetThreadAffinityMask(GetCurrentThread(), mask);
    if (!before)
        return fail_with_last_error(error, ERROR_SYSTEM, "run on the CPU", cpu);

    /* Or the scheduler would take it back after its next wait. */
    SetThreadIdealProcessor(GetCurrentThread(), GetCurrentProcessorNumber());
    if (!SetThreadAffinityMask(GetCurrentThread(), before))
        return fail_with_last_error(error, ERROR_SYSTEM, "restore", "the CPU affinity");
    return true;
}

void machine_call_kernel(void)
{
    IO_COUNTERS unused;
    GetProcessIoCounters(GetCurrentProcess(), &unused);
}

double machine_numa_node(void)
{
    /* Looked up, because Wine ends a process that calls a function which it lacks. */
    typedef BOOL(WINAPI * node_getter)(PROCESSOR_NUMBER *, USHORT *);
    const node_getter get_node =
        (node_getter)module_function(GetModuleHandleW(L"kernel32.dll"), "GetNumaProcessorNodeEx");

    PROCESSOR_NUMBER cpu;
    USHORT node = 0;
    GetCurrentProcessorNumberEx(&cpu);
    return get_node && get_node(&cpu, &node) ? (double)node : (double)NAN;
}

double machine_pci_numa_node(const char *pci_address)
{
    (void)pci_address;
    return NAN;
}

const char *machine_amd_pci_address(struct arena *arena, const char *without_domain)
{
    return arena_format(arena, "0000:%s", without_domain);
}

bool machine_random(unsigned char *bytes, size_t size, struct error *error)
{
    for (size_t i = 0; i < size; i++) {
        unsigned value = 0;
        if (rand_s(&value) != 0)
            return FAIL(error, ERROR_SYSTEM, "cannot get random bytes");
        bytes[i] = (unsigned char)value;
    }
    return true;
}
