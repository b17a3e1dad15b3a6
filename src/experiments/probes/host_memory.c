/* Checks that the host sees a kernel's write while the kernel still runs. In most memory a GPU
 * keeps the write in a cache until the kernel ends, and `arrival` would time that end instead.
 *
 * The kernel writes 1, runs on for some hundred microseconds, and writes 2. The host can see the 1
 * only if it left the cache at once. No clock is involved, so a busy host can miss a sighting, but
 * never make one up. */
#include "experiments/probes/probes.h"

#include <math.h>

#include "base/string.h"

enum { SIGHTINGS_NEEDED = 20, MISSES_ALLOWED = 10 };

bool probe_host_memory(struct bench *bench, const char *memory)
{
    /* A CPU has no such cache, and a kernel that stays may take the very core that watches it. */
    const bool is_cpu = string_equal(bench->job->device.identity.type, "cpu");
    struct profile *profile = &bench->job->profile;
    cl_command_queue queue;
    struct flag flag;
    TRY(bench_queue(bench, PLAIN_QUEUE, &queue));
    TRY(flag_create(bench, memory, is_cpu ? "arrive" : "arrive_and_stay", queue, &flag));

    TRY(bench_step(bench, "watching for the kernel's write"));
    TRY(kernel_warm_up(bench, queue, &flag.kernel, false));

    const double patience_ns = fmax(NS_PER_MS, 4 * profile->speed.launch_ns);
    for (int sightings = 0, misses = 0; sightings < SIGHTINGS_NEEDED;) {
        TRY(flag_launch(bench, queue, &flag, patience_ns, &(struct command_row){0}, NULL));
        if (flag.first_seen == 1)
            sightings++;
        else if (++misses > MISSES_ALLOWED)
            return FAIL(bench->error, ERROR_UNSUPPORTED, "the write is %s",
                        flag.first_seen ? "seen only once the kernel has ended"
                                        : "not seen while the host spins");
    }

    profile->host_memory.kind = memory;
    return true;
}
