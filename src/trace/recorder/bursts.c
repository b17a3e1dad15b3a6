#include "trace/recorder/bursts.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/string.h"
#include "trace/spool_format.h"

/* At 10 µs an event, which is what NVIDIA's cost, the bursts take 0.6% of the time. */
enum { BURST_COMMANDS = 32, BURST_INTERVAL_NS = 50000000 };

/* A kernel that is launched rarely could fall between the bursts every time. */
enum { FIRST_OF_A_KIND = 4, KINDS = 1021 };

static bool is_light;
static atomic_int left = BURST_COMMANDS;
static atomic_int taken_of_kind[KINDS];
static int64_t next_burst_ns;

void bursts_start(void)
{
    is_light = string_equal(secure_getenv(SPOOL_LIGHT_VARIABLE), "1");
}

bool burst_takes(uintptr_t likeness)
{
    if (!is_light)
        return true;

    atomic_int *taken = &taken_of_kind[likeness % KINDS];
    if (*taken < FIRST_OF_A_KIND) {
        ++*taken;
        return true;
    }
    return left > 0 && left-- > 0;
}

void burst_renew(int64_t now_ns)
{
    if (now_ns >= next_burst_ns) {
        next_burst_ns = now_ns + BURST_INTERVAL_NS;
        left = BURST_COMMANDS;
    }
}
