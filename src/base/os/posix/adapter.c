#include "base/os/adapter.h"

#include <stddef.h>

const char *adapter_gpu_scheduling(const unsigned char *luid, const char *pci_address)
{
    (void)luid;
    (void)pci_address;
    return NULL;
}
