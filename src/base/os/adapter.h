/* What the system knows about a graphics adapter. */
#pragma once

enum { LUID_SIZE = 8 };

/* Hardware-accelerated GPU scheduling: "on", "off" or "unknown"; NULL on a system without it.
 * The adapter is known by its LUID, or else by its PCI address. Either may be NULL. */
const char *adapter_gpu_scheduling(const unsigned char *luid, const char *pci_address);
