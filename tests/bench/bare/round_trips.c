/* observer, grid and idle: the empty kernel and clFinish, under changing circumstances. */
#include "bare.h"

void run_observer(void)
{
    enum { PLAIN, PROFILING, EVENTS, LEVELS, TURN = 50 };
    static const char *const names[LEVELS] = {"plain", "profiling_queue", "profiling_events"};
    const size_t count = option("observer.samples", 500);
    cl_command_queue queues[LEVELS];
    double *samples[LEVELS];
    for (size_t level = 0; level < LEVELS; level++) {
        queues[level] = new_queue(level == PLAIN ? 0 : CL_QUEUE_PROFILING_ENABLE);
        samples[level] = new_samples(count);
    }
    const struct launch launch = new_empty_launch(1, 1);
    for (size_t level = 0; level < LEVELS; level++)
        warm_up(queues[level], &launch, level == EVENTS);
    for (size_t done = 0; done < count; done += TURN) {
        const size_t launches = at_most(count - done, TURN);
        for (size_t turn = 0; turn < LEVELS; turn++) {
            const size_t level = in_turn(turn, LEVELS);
            cl_event events[1 + TURN];
            round_trip(queues[level], &launch, level == EVENTS ? &events[0] : NULL);
            for (size_t i = 0; i < launches; i++)
                samples[level][done + i] =
                    round_trip(queues[level], &launch, level == EVENTS ? &events[1 + i] : NULL);
            if (level == EVENTS)
                release_events(events, 1 + launches);
        }
    }
    CHECK(clReleaseKernel, launch.kernel);
    for (size_t level = 0; level < LEVELS; level++) {
        print_median(samples[level], count, "observer.%s", names[level]);
        CHECK(clReleaseCommandQueue, queues[level]);
    }
}

static void time_grid(cl_command_queue plain, cl_command_queue profiling,
                      const struct launch *launch, size_t groups)
{
    const size_t count = option("grid.samples", 20);
    double *by_host = new_samples(count);
    double *by_event = new_samples(count);
    warm_up(plain, launch, false);
    for (size_t i = 0; i < count; i++)
        by_host[i] = round_trip(plain, launch, NULL);
    warm_up(profiling, launch, true);
    for (size_t done = 0; done < count; done += EVENT_BATCH) {
        const size_t launches = at_most(count - done, EVENT_BATCH);
        cl_event events[EVENT_BATCH];
        for (size_t i = 0; i < launches; i++)
            round_trip(profiling, launch, &events[i]);
        for (size_t i = 0; i < launches; i++) {
            const struct stamps stamps = stamps_of(events[i]);
            by_event[done + i] = (double)(stamps.end - stamps.start);
        }
        release_events(events, launches);
    }
    print_median(by_host, count, "grid.groups_%zu.host", groups);
    print_median(by_event, count, "grid.groups_%zu.event", groups);
}

void run_grid(void)
{
    size_t sizes[MOST_ITEMS];
    const size_t size_count = option_list("grid.groups", "1,8,64,512,4096,32768,262144", sizes);
    cl_command_queue plain = new_queue(0);
    cl_command_queue profiling = new_queue(CL_QUEUE_PROFILING_ENABLE);
    struct launch launch = new_empty_launch(1, option("grid.group_size", 512));
    for (size_t turn = 0; turn < size_count; turn++) {
        const size_t groups = sizes[in_turn(turn, size_count)];
        launch.items = groups * launch.group_size;
        if (groups <= option("grid.most_groups", SIZE_MAX))
            time_grid(plain, profiling, &launch, groups);
    }
    CHECK(clReleaseKernel, launch.kernel);
    CHECK(clReleaseCommandQueue, profiling);
    CHECK(clReleaseCommandQueue, plain);
}

static void time_after_pause(cl_command_queue queue, const struct launch *launch, size_t pause_ns,
                             size_t count)
{
    double *samples = new_samples(count);
    warm_up(queue, launch, false);
    for (size_t i = 0; i < count; i++) {
        if (pause_ns > 0)
            sleep_ns((int64_t)pause_ns);
        samples[i] = round_trip(queue, launch, NULL);
    }
    if (pause_ns > 0)
        print_median(samples, count, "idle.after_%zuus", pause_ns / 1000);
    else
        print_median(samples, count, "idle.no_pause");
}

void run_idle(void)
{
    size_t pauses_ns[MOST_ITEMS];
    size_t counts[MOST_ITEMS];
    const size_t pause_count =
        option_list("idle.pauses", "100000,1000000,10000000,100000000", pauses_ns);
    if (option_list("idle.counts", "20,20,5,2", counts) != pause_count)
        die("idle.counts needs a count for each of idle.pauses");
    cl_command_queue queue = new_queue(0);
    const struct launch launch = new_empty_launch(1, 1);
    time_after_pause(queue, &launch, 0, option("idle.samples", 20));
    for (size_t turn = 0; turn < pause_count; turn++) {
        const size_t i = in_turn(turn, pause_count);
        time_after_pause(queue, &launch, pauses_ns[i], counts[i]);
    }
    CHECK(clReleaseKernel, launch.kernel);
    CHECK(clReleaseCommandQueue, queue);
}
