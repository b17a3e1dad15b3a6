/* The D3DKMT calls of gdi32.dll. Their header comes only with the driver kit. */
#pragma once

#include "base/os/win32/system.h"

struct kmt_adapter {
    UINT handle;
    LUID luid;
    ULONG source_count;
    BOOL prefers_move_regions;
};

struct kmt_adapter_list {
    ULONG count;
    struct kmt_adapter *adapters;
};

struct kmt_opening {
    LUID luid;
    UINT handle;
};

struct kmt_query {
    UINT handle;
    UINT type;
    void *answer;
    UINT answer_size;
};

struct kmt_address {
    UINT bus;
    UINT device;
    UINT function;
};

enum { KMT_QUERY_ADDRESS = 6, KMT_QUERY_WDDM_2_7_CAPS = 70 };
enum { KMT_SCHEDULING_SUPPORTED = 1, KMT_SCHEDULING_ENABLED = 2 };

/* Each takes one of the structures above, and returns 0 on success. */
typedef LONG(WINAPI *kmt_call)(void *);

/* A call that this Windows lacks is NULL. */
struct graphics_kernel {
    kmt_call list_adapters;
    kmt_call open_from_luid;
    kmt_call query;
    kmt_call close;
};

/* As adapter_gpu_scheduling, which passes the system's calls. Tests pass their own. */
const char *graphics_kernel_scheduling(const struct graphics_kernel *kernel,
                                       const unsigned char *luid, const char *pci_address);
