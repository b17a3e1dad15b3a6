/* Facts about this machine, and the choice of its CPUs. A text that cannot be told is NULL, and a
 * number NaN. */
#pragma once

#include "base/list.h"

#ifdef _WIN32
#define SYSTEM_IS_WINDOWS true
#else
#define SYSTEM_IS_WINDOWS false
#endif

struct machine {
    const char *name;
    const char *system;
    const char *kernel;
    const char *architecture;
    const char *cpu;
    const char *governor;
    const char *power_source; /* "mains" or "battery". */
    const char *qos;          /* Windows: "eco" or "high", where it is set for this process. */
    double cpu_count;
    double load;
    double suspended_ns; /* Since it booted, in whole seconds. NaN for none. */
};

struct machine machine_describe(struct arena *arena);

/* Physical memory. */
double machine_memory_bytes(void);

/* Hands freed memory back to the system, where the C library would keep it. */
void machine_trim_heap(void);

/* The CPUs that this process may run on, as in "0-3,8". */
const char *machine_affinity(struct arena *arena);

/* Confines this thread, and those that it starts, to such a list. */
MUST_CHECK bool machine_pin(const char *cpus, struct error *error);

/* Whether machine_pin would succeed. */
MUST_CHECK bool machine_check_pin(const char *cpus, struct error *error);

/* Moves this thread to the one CPU that is named, and leaves its affinity as it was. It stays there
 * until the scheduler has a reason, and threads that it starts are not confined. */
MUST_CHECK bool machine_move_to(const char *cpu, struct error *error);

/* Random bytes that are good enough for a secret key. */
MUST_CHECK bool machine_random(unsigned char *bytes, size_t size, struct error *error);

/* Makes the cheapest system call, so that its cost can be timed. */
void machine_call_kernel(void);

/* The NUMA node that this thread is on, and that of a PCI device. */
double machine_numa_node(void);
double machine_pci_numa_node(const char *pci_address);

/* Completes an AMD GPU's address, as in "03:00.0", with its domain. That is 0000 where the system
 * does not list the GPU. It gives NULL if several domains have one there. */
const char *machine_amd_pci_address(struct arena *arena, const char *without_domain);

enum { MOST_CPUS = 1024 };

/* A set of CPUs, which people write as "0-3,8". */
struct cpu_list {
    bool has[MOST_CPUS];
};

MUST_CHECK bool cpu_list_parse(const char *text, struct cpu_list *list, struct error *error);

/* The list's CPU number `turn`, counted round and round. The list must not be empty. */
size_t cpu_list_rotate(const struct cpu_list *list, size_t turn);

const char *cpu_list_text(struct arena *arena, const struct cpu_list *list);

enum { LUID_SIZE = 8 };

/* Hardware-accelerated GPU scheduling: "on", "off" or "unknown"; NULL on a system without it.
 * The adapter is known by its LUID, or else by its PCI address. Either may be NULL. */
const char *adapter_gpu_scheduling(const unsigned char *luid, const char *pci_address);
