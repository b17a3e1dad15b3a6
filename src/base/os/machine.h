/* Facts about this machine. A text that cannot be told is NULL, and a number NaN. */
#pragma once

#include "base/list.h"

struct machine {
    const char *name;
    const char *system;
    const char *kernel;
    const char *architecture;
    const char *cpu;
    const char *governor;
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

/* Bytes that are fit for a secret. */
MUST_CHECK bool machine_random(unsigned char *bytes, size_t size, struct error *error);

/* Enters the kernel, to do next to nothing. */
void machine_call_kernel(void);

/* The NUMA node that this thread is on, and that of a PCI device. */
double machine_numa_node(void);
double machine_pci_numa_node(const char *pci_address);
