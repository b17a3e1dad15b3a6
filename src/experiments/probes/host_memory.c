/* Checks that the host sees a kernel's write while it spins. Some drivers offer the memory, but
 * hold the write back until the next wait. And on a CPU device the kernel may have to wait a whole
 * time slice for the core on which the host is spinning. */
#include "experiments/probes/probes.h"

#include <math.h>

enum { SIGHTINGS_NEEDED = 20, MISSES_ALLOWED = 10 };

bool probe_host_memory(struct bench *bench, const char *memory)
{
    struct profile *profile = &bench->job->profile;
    cl_command_queue queue;
    struct flag flag;
    TRY(bench_queue(bench, PLAIN_QUEUE, &queue));
    TRY(flag_create(bench, memory, queue, &flag));

    TRY(bench_step(bench, "watching for the kernel's write"));
    TRY(kernel_warm_up(bench, queue, &flag.kernel, false));

    const double patience_ns = fmax(NS_PER_MS, 4 * profile->speed.launch_ns);
    for (int sightings = 0, misses = 0; sightings < SIGHTINGS_NEEDED;) {
        struct command_row row = {0};
        TRY(flag_launch(bench, queue, &flag, patience_ns, &row, NULL));
        if (row.host_seen)
            sightings++;
        else if (++misses > MISSES_ALLOWED)
            return FAIL(bench->error, ERROR_UNSUPPORTED,
                        "the write is not seen while the host spins");
    }

    profile->host_memory.kind = memory;
    return true;
}
