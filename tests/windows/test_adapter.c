/* Wine has no GPU scheduler, so a stand-in for the graphics kernel answers here. */
#include "base/os/machine.h"
#include "base/os/win32/graphics_kernel.h"
#include "base/string.h"
#include "expect.h"

enum { REFUSED = -1, BEFORE_WDDM_2_7 = 0xFFFF };

/* An adapter's position is both its handle and its LUID. */
static const struct {
    struct kmt_address address;
    UINT caps;
} adapters[] = {
    {{0x01, 0, 0}, 0x3}, {{0x2a, 0, 0}, 0x5}, {{0x00, 2, 0}, 0x0}, {{0x03, 0, 0}, BEFORE_WDDM_2_7},
    {{0x04, 0, 0}, 0x3}, {{0x04, 0, 0}, 0x1},
};

static int open_handles;

static LONG WINAPI list_adapters(void *argument)
{
    struct kmt_adapter_list *list = argument;
    list->count = COUNT_OF(adapters);
    for (UINT i = 0; i < list->count; i++, open_handles++)
        list->adapters[i] = (struct kmt_adapter){.handle = i, .luid = {i, 0}};
    return 0;
}

static LONG WINAPI open_from_luid(void *argument)
{
    struct kmt_opening *opening = argument;
    if (opening->luid.LowPart >= COUNT_OF(adapters))
        return REFUSED;
    opening->handle = opening->luid.LowPart;
    open_handles++;
    return 0;
}

static LONG WINAPI query(void *argument)
{
    const struct kmt_query *asked = argument;
    const UINT caps = adapters[asked->handle].caps;
    if (asked->type == 6 && asked->answer_size == 12)
        *(struct kmt_address *)asked->answer = adapters[asked->handle].address;
    else if (asked->type == 70 && asked->answer_size == 4 && caps != BEFORE_WDDM_2_7)
        *(UINT *)asked->answer = caps;
    else
        return REFUSED;
    return 0;
}

static LONG WINAPI close_adapter(void *argument)
{
    (void)argument;
    open_handles--;
    return 0;
}

static bool tells(const char *expected, int luid, const char *pci_address)
{
    const struct graphics_kernel kernel = {list_adapters, open_from_luid, query, close_adapter};
    const unsigned char bytes[LUID_SIZE] = {(unsigned char)luid};
    const char *told = graphics_kernel_scheduling(&kernel, luid < 0 ? NULL : bytes, pci_address);
    return string_equal(told, expected) && open_handles == 0;
}

void test_adapter(void)
{
    EXPECT(tells("on", 0, NULL));
    EXPECT(tells("off", 1, "0000:01:00.0"));
    EXPECT(tells("off", 2, NULL));
    EXPECT(tells("unknown", 3, "0000:03:00.0"));
    EXPECT(tells("unknown", 99, NULL));
    EXPECT(tells("on", 99, "0000:01:00.0"));
    EXPECT(tells("off", -1, "0000:2a:00.0"));
    EXPECT(tells("unknown", -1, "0000:04:00.0"));
    EXPECT(tells("unknown", -1, "0000:77:00.0"));
    EXPECT(tells("unknown", -1, NULL));
    const unsigned char no_such_luid[LUID_SIZE] = {1, 2, 3, 4, 5, 6, 7, 8};
    EXPECT(string_equal(adapter_gpu_scheduling(no_such_luid, "0000:fe:1f.7"), "unknown"));
}
