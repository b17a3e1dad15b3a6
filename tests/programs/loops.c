/* Scenarios that launch kernels over and over. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "program.h"

static void wait_as_asked(cl_command_queue queue, cl_event event, cl_mem buffer)
{
    cl_int state = CL_QUEUED;
    if (option_is("with", "event")) {
        CHECK(clWaitForEvents, 1, &event);
    } else if (option_is("with", "read")) {
        CHECK(clEnqueueReadBuffer, queue, buffer, CL_TRUE, 0, sizeof state, &state, 0, NULL, NULL);
    } else if (option_is("with", "poll")) {
        CHECK(clFlush, queue);
        while (state > CL_COMPLETE)
            CHECK(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                  NULL);
    } else {
        CHECK(clFinish, queue);
    }
}

/* Each launch depends on the one before. After `every` launches the host may flush, works for
 * `work_ns`, and waits; with every=0 it never does. */
void play_loop(void)
{
    const struct launch launch = named_launch(option_text("kernel", "step_on"));
    const size_t launches = option("launches", 100);
    const size_t every = option("every", 1);
    const size_t queue_count = at_most(option("queues", 1), 2);
    cl_command_queue queues[] = {new_queue(0), new_queue(0)};
    cl_mem buffer = new_buffer(64, NULL);
    cl_event previous = NULL;
    for (size_t i = 0; i < launches; i++) {
        cl_command_queue queue = queues[i % queue_count];
        cl_event event = NULL;
        CHECK(clEnqueueNDRangeKernel, queue, launch.kernel, 1, NULL, &launch.items,
              &launch.group_size, previous != NULL, previous ? &previous : NULL, &event);
        if (previous)
            CHECK(clReleaseEvent, previous);
        previous = event;
        if (option("flush", queue_count > 1))
            CHECK(clFlush, queue);
        if (every > 0 && (i + 1) % every == 0) {
            if (option("work_ns", 0))
                sleep_ns((int64_t)option("work_ns", 0));
            wait_as_asked(queue, event, buffer);
        }
    }

    cl_int result = 0;
    if (option("last_read", 0))
        CHECK(clEnqueueReadBuffer, queues[0], buffer, CL_TRUE, 0, sizeof result, &result, 0, NULL,
              NULL);
    sleep_ns((int64_t)option("linger_ns", 0));
}

void play_many_names(void)
{
    cl_command_queue queue = new_queue(0);
    for (size_t i = 0; i < option("names", 3); i++) {
        char name[32];
        if (snprintf(name, sizeof name, "kernel_%zu", i) < 0)
            die("cannot make a name");
        const struct launch launch = named_launch(name);
        round_trip(queue, &launch, NULL);
    }
}

struct crew {
    cl_command_queue shared_queue;
    struct launch launch;
};

/* Uses a shared queue, and a queue and a context of its own, with every kind of wait. */
/* While one thread is descheduled as it collects, the others' events stay alive. Meeting now and
 * then keeps their number from depending on the scheduler. */
enum { LAUNCHES_BETWEEN_MEETINGS = 200 };
static pthread_barrier_t meeting;

static void *work_in_thread(void *data)
{
    const struct crew *crew = data;
    cl_device_id device = the_device();
    cl_int status = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof status, NULL, &status);
    check(status, "clCreateBuffer");
    static const cl_int data_to_write = 1;
    for (size_t i = 0; i < option("launches", 100); i++) {
        cl_event event = NULL;
        cl_uint references = 0;
        enqueue(crew->shared_queue, &crew->launch, &event);
        CHECK(clEnqueueWriteBuffer, queue, buffer, i % 5 == 0, 0, sizeof data_to_write,
              &data_to_write, 0, NULL, NULL);
        CHECK(clGetEventInfo, event, CL_EVENT_REFERENCE_COUNT, sizeof references, &references,
              NULL);
        if (i % 7 == 0)
            CHECK(clWaitForEvents, 1, &event);
        if (i % 50 == 0)
            CHECK(clFinish, crew->shared_queue);
        CHECK(clReleaseEvent, event);
        if (i % LAUNCHES_BETWEEN_MEETINGS == 0)
            pthread_barrier_wait(&meeting);
    }
    CHECK(clFinish, crew->shared_queue);
    CHECK(clFinish, queue);
    CHECK(clReleaseMemObject, buffer);
    CHECK(clReleaseCommandQueue, queue);
    CHECK(clReleaseContext, context);
    return NULL;
}

void play_threads(void)
{
    struct crew crew = {new_queue(option("out_of_order", 0)), named_launch("step_on")};
    pthread_t threads[4];
    if (pthread_barrier_init(&meeting, NULL, LENGTH(threads)) != 0)
        die("cannot make a barrier");
    for (size_t i = 0; i < LENGTH(threads); i++)
        if (pthread_create(&threads[i], NULL, work_in_thread, &crew) != 0)
            die("cannot start a thread");
    for (size_t i = 0; i < LENGTH(threads); i++)
        pthread_join(threads[i], NULL);
}

/* Forks with a launch under way. Only the simulated driver works in the child. */
void play_fork(void)
{
    const struct launch before = named_launch("in_parent");
    const struct launch after = named_launch("in_child");
    cl_command_queue queue = new_queue(0);
    enqueue(queue, &before, NULL);
    const pid_t child = fork();
    int status = 0;
    if (child == 0) {
        for (size_t i = 0; i < option("launches", 0); i++)
            round_trip(queue, &after, NULL);
        exit(EXIT_SUCCESS);
    }
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        die("the child failed");
    round_trip(queue, &before, NULL);
}

/* For the benchmark, which needs the mean: a median would hide what the recorder does now and then.
 * With profile=1 the program asks for events and reads their stamps itself. */
void play_timed_loop(void)
{
    enum { BLOCK = 1000 };
    const bool profiles = option("profile", 0) != 0;
    const size_t every = at_most(option("every", 1), BLOCK);
    const size_t blocks = option("launches", BLOCK) / BLOCK;
    const struct launch launch = new_empty_launch(1, 1);
    cl_command_queue queue = new_queue(profiles ? CL_QUEUE_PROFILING_ENABLE : 0);
    cl_event events[BLOCK];
    warm_up(queue, &launch, profiles);
    const int64_t first_ns = now_ns();
    for (size_t block = 0; block < blocks; block++) {
        for (size_t done = 0; done < BLOCK; done += every) {
            for (size_t i = 0; i < every; i++)
                enqueue(queue, &launch, profiles ? &events[i] : NULL);
            CHECK(clFinish, queue);
            for (size_t i = 0; profiles && i < every; i++) {
                stamps_of(events[i]);
                release_events(&events[i], 1);
            }
        }
    }
    printf("mean_ns %.1f\n", (double)(now_ns() - first_ns) / (double)(blocks * BLOCK));
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) != 0)
        die("getrusage failed");
    printf("peak_bytes %ld\n", usage.ru_maxrss * 1024);
}
