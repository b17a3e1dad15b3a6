/* waiting: the waiting thread's own CPU time, and how long after END it returns. */
#include "bare.h"

static double thread_cpu_ns(void)
{
    struct timespec used;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used) != 0)
        die("there is no clock of CPU time");
    return (double)used.tv_sec * 1e9 + (double)used.tv_nsec;
}

static void time_way(cl_command_queue queue, const struct launch *launch, bool by_event)
{
    const size_t count = option("waiting.samples", 4);
    double *shares = new_samples(count);
    double *lates = new_samples(count);

    for (size_t i = 0; i < UNTIMED + count; i++) {
        cl_event event = NULL;
        const double cpu_ns = thread_cpu_ns();
        const int64_t begin_ns = now_ns();
        enqueue(queue, launch, &event);
        check(by_event ? clWaitForEvents(1, &event) : clFinish(queue), "the wait");
        const int64_t elapsed_ns = now_ns() - begin_ns;
        shares[past_untimed(i)] = (thread_cpu_ns() - cpu_ns) / (double)elapsed_ns;

        const struct stamps stamps = stamps_of(event);
        lates[past_untimed(i)] = (double)(elapsed_ns - (stamps.end - stamps.queued));
        release_events(&event, 1);
    }

    const char *way = by_event ? "wait_event" : "finish";
    print_median(shares, count, "waiting.%s.cpu_share", way);
    print_median(lates, count, "waiting.%s.late", way);
}

void run_waiting(void)
{
    cl_command_queue queue = new_queue(CL_QUEUE_PROFILING_ENABLE);
    const struct delay delay = new_delay(queue, 1, 1, option("waiting.delay", 2000000));
    for (size_t turn = 0; turn < 2; turn++)
        time_way(queue, &delay.launch, in_turn(turn, 2) == 1);

    release_delay(&delay);
    CHECK(clReleaseCommandQueue, queue);
}
