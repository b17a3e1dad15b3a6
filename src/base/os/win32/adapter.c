/* Asks the graphics kernel whether an adapter has hardware-accelerated GPU scheduling. */
#include "base/os/machine.h"

#include <string.h>

#include "base/os/win32/graphics_kernel.h"
#include "base/string.h"

static const char *scheduling_of(const struct graphics_kernel *kernel, UINT handle)
{
    UINT caps = 0;
    if (kernel->query(&(struct kmt_query){handle, KMT_QUERY_WDDM_2_7_CAPS, &caps, sizeof caps}))
        return NULL;
    return (caps & KMT_SCHEDULING_SUPPORTED) && (caps & KMT_SCHEDULING_ENABLED) ? "on" : "off";
}

static const char *scheduling_by_luid(const struct graphics_kernel *kernel,
                                      const unsigned char *luid)
{
    struct kmt_opening opening = {0};
    memcpy(&opening.luid, luid, LUID_SIZE);
    if (!kernel->open_from_luid || kernel->open_from_luid(&opening))
        return NULL;

    const char *scheduling = scheduling_of(kernel, opening.handle);
    kernel->close(&opening.handle);
    return scheduling;
}

/* Windows does not tell the PCI domain. */
static bool is_at(const struct graphics_kernel *kernel, UINT handle, const char *pci_address)
{
    struct kmt_address address = {0};
    if (kernel->query(&(struct kmt_query){handle, KMT_QUERY_ADDRESS, &address, sizeof address}))
        return false;

    char ending[32];
    string_format(ending, sizeof ending, ":%02x:%02x.%x", address.bus, address.device,
                  address.function);
    return string_ends_with(pci_address, ending);
}

/* For drivers that give no LUID. Adapters that share the address must agree. */
static const char *scheduling_by_address(const struct graphics_kernel *kernel,
                                         const char *pci_address)
{
    struct kmt_adapter adapters[64];
    struct kmt_adapter_list list = {COUNT_OF(adapters), adapters};
    if (!kernel->list_adapters || kernel->list_adapters(&list))
        return NULL;

    const char *scheduling = NULL;
    bool is_first_match = true;
    for (size_t i = 0; i < list.count && i < COUNT_OF(adapters); i++) {
        if (is_at(kernel, adapters[i].handle, pci_address)) {
            const char *own = scheduling_of(kernel, adapters[i].handle);
            if (is_first_match)
                scheduling = own;
            else if (!string_equal(own, scheduling))
                scheduling = NULL;
            is_first_match = false;
        }
        kernel->close(&adapters[i].handle);
    }
    return scheduling;
}

const char *graphics_kernel_scheduling(const struct graphics_kernel *kernel,
                                       const unsigned char *luid, const char *pci_address)
{
    if (!kernel->query || !kernel->close)
        return "unknown";

    const char *scheduling = NULL;
    if (luid)
        scheduling = scheduling_by_luid(kernel, luid);
    if (!scheduling && pci_address)
        scheduling = scheduling_by_address(kernel, pci_address);
    return string_or(scheduling, "unknown");
}

/* The registry's HwSchMode is only an override, and says nothing of one adapter: it is not read. */
const char *adapter_gpu_scheduling(const unsigned char *luid, const char *pci_address)
{
    if (!luid && !pci_address)
        return "unknown";

    HMODULE gdi = LoadLibraryExW(L"gdi32.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    const struct graphics_kernel kernel = {
        .list_adapters = (kmt_call)module_function(gdi, "D3DKMTEnumAdapters2"),
        .open_from_luid = (kmt_call)module_function(gdi, "D3DKMTOpenAdapterFromLuid"),
        .query = (kmt_call)module_function(gdi, "D3DKMTQueryAdapterInfo"),
        .close = (kmt_call)module_function(gdi, "D3DKMTCloseAdapter"),
    };

    const char *scheduling = graphics_kernel_scheduling(&kernel, luid, pci_address);
    if (gdi)
        FreeLibrary(gdi);
    return scheduling;
}
