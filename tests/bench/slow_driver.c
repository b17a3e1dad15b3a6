/* A preloadable library that makes a real driver slower, by delaying its real calls. It forges no
 * stamp. README.md in this folder describes the variables. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* clang-format off */
#define REAL_FUNCTIONS(each)                                                          \
    each(clEnqueueNDRangeKernel) each(clEnqueueReadBuffer) each(clEnqueueWriteBuffer) \
    each(clFinish) each(clFlush) each(clWaitForEvents) each(clGetEventInfo)           \
    each(clReleaseCommandQueue) each(clGetCommandQueueInfo) each(clCreateUserEvent)   \
    each(clSetUserEventStatus) each(clReleaseEvent) each(clCreateProgramWithSource)   \
    each(clBuildProgram) each(clCreateKernel) each(clCreateBuffer) each(clSetKernelArg)
/* clang-format on */
#define DECLARE(name) __typeof__(name) *(name);
#define RESOLVE(name) resolve(#name, &real.name);
#define MUST(function, ...) must(real.function(__VA_ARGS__), #function)

enum { UNSET = -1, MOST_GATES = 256, MOST_AWAITED = 64 };

static struct {
    REAL_FUNCTIONS(DECLARE)
} real;

static int64_t enqueue_ns, gate_ns, blocker_ns;

/* User events that hold this thread's launches back, oldest first. */
static _Thread_local struct {
    cl_event events[MOST_GATES];
    int64_t due_ns[MOST_GATES];
    size_t opened, made;
} gates;

static _Noreturn void give_up(const char *subject, const char *complaint)
{
    (void)fprintf(stderr, "slow driver: %s %s\n", subject, complaint);
    _Exit(EXIT_FAILURE);
}

static void must(cl_int status, const char *call)
{
    if (status != CL_SUCCESS)
        give_up(call, "failed");
}

static void resolve(const char *name, void *function)
{
    void *symbol = dlsym(RTLD_NEXT, name);
    if (!symbol)
        give_up(name, "is missing: the program must be linked with the OpenCL loader");
    memcpy(function, &symbol, sizeof symbol);
}

static int64_t read_delay(const char *variable)
{
    const char *text = getenv(variable);
    if (!text || !*text)
        return UNSET;
    char *end = NULL;
    errno = 0;
    const int64_t delay_ns = strtoll(text, &end, 10);
    if (errno || *end || delay_ns < 0 || delay_ns > 1000000000)
        give_up(variable, "must be a whole number of nanoseconds, from 0 to 1000000000");
    return delay_ns;
}

static void set_up(void)
{
    REAL_FUNCTIONS(RESOLVE)
    enqueue_ns = read_delay("SLOW_DRIVER_ENQUEUE_NS");
    gate_ns = read_delay("SLOW_DRIVER_START_NS");
    blocker_ns = read_delay("SLOW_DRIVER_BLOCKER_NS");
}

/* Not at load time: the library is also preloaded into programs that have no OpenCL. */
static void set_up_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
}

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void spin_until(int64_t due_ns)
{
    while (now_ns() < due_ns)
        continue;
}

static cl_context context_of(cl_command_queue queue)
{
    cl_context context = NULL;
    MUST(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
    return context;
}

static void open_oldest_gate(void)
{
    const size_t oldest = gates.opened++ % MOST_GATES;
    spin_until(gates.due_ns[oldest]);
    MUST(clSetUserEventStatus, gates.events[oldest], CL_COMPLETE);
    MUST(clReleaseEvent, gates.events[oldest]);
}

/* The thread that waits opens the gates. A thread of our own would add a wake-up and its noise,
 * and opening them in the enqueue call would make that call slower too. */
static void before_waiting(void)
{
    set_up_once();
    while (gates.opened < gates.made)
        open_oldest_gate();
}

static cl_event new_gate(cl_command_queue queue)
{
    while (gates.opened < gates.made && (gates.made - gates.opened == MOST_GATES ||
                                         gates.due_ns[gates.opened % MOST_GATES] <= now_ns()))
        open_oldest_gate();
    cl_int status = CL_SUCCESS;
    cl_event gate = real.clCreateUserEvent(context_of(queue), &status);
    must(status, "clCreateUserEvent");
    return gate;
}

static void open_later(cl_event gate)
{
    gates.events[gates.made % MOST_GATES] = gate;
    gates.due_ns[gates.made++ % MOST_GATES] = now_ns() + gate_ns;
}

/* Its name, arguments and build option are those that the simulated driver understands. */
static cl_kernel new_blocker(cl_context context)
{
    const char *source =
        "kernel void delay(global ulong *unused, uint slot, ulong ns, ulong most)"
        "{ ulong first, now;"
        "  __asm__ __volatile__(\"mov.u64 %0, %%globaltimer;\" : \"=l\"(first));"
        "  for (now = first; now - first < ns && most > 0; most--)"
        "    __asm__ __volatile__(\"mov.u64 %0, %%globaltimer;\" : \"=l\"(now)); }";
    cl_int status = CL_SUCCESS;
    cl_program program = real.clCreateProgramWithSource(context, 1, &source, NULL, &status);
    must(status, "clCreateProgramWithSource");
    if (real.clBuildProgram(program, 0, NULL, "-DDELAY_CLOCK_GLOBALTIMER", NULL, NULL) !=
        CL_SUCCESS)
        give_up("SLOW_DRIVER_BLOCKER_NS", "needs an NVIDIA GPU: its kernel did not build");
    cl_kernel kernel = real.clCreateKernel(program, "delay", &status);
    must(status, "clCreateKernel");
    cl_mem unused =
        real.clCreateBuffer(context, CL_MEM_READ_WRITE, 4 * sizeof(cl_ulong), NULL, &status);
    must(status, "clCreateBuffer");
    MUST(clSetKernelArg, kernel, 0, sizeof(cl_mem), &unused);
    MUST(clSetKernelArg, kernel, 1, sizeof(cl_uint), &(cl_uint){0});
    MUST(clSetKernelArg, kernel, 2, sizeof blocker_ns, &blocker_ns);
    MUST(clSetKernelArg, kernel, 3, sizeof blocker_ns, &blocker_ns);
    return kernel;
}

/* The kernel is never released, so its context lives on and no other can get that address. */
static void enqueue_blocker(cl_command_queue queue)
{
    static _Thread_local cl_context built_for;
    static _Thread_local cl_kernel blocker;
    cl_context context = context_of(queue);
    if (context != built_for)
        blocker = new_blocker(context);
    built_for = context;
    const size_t one = 1;
    MUST(clEnqueueNDRangeKernel, queue, blocker, 1, NULL, &one, &one, 0, NULL, NULL);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *items, const size_t *group,
                              cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    set_up_once();
    if (enqueue_ns != UNSET)
        spin_until(now_ns() + enqueue_ns);
    if (blocker_ns != UNSET)
        enqueue_blocker(queue);
    if (gate_ns == UNSET || (wait_count == 0) != (wait_list == NULL))
        return real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group,
                                           wait_count, wait_list, event);
    cl_event awaited[1 + MOST_AWAITED];
    if (wait_count > MOST_AWAITED)
        give_up("a wait list", "is longer than 64 events");
    for (cl_uint i = 0; i < wait_count; i++)
        awaited[i] = wait_list[i];
    awaited[wait_count] = new_gate(queue);
    const cl_int status = real.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items,
                                                      group, wait_count + 1, awaited, event);
    open_later(awaited[wait_count]);
    return status;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, void *memory, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event)
{
    before_waiting();
    return real.clEnqueueReadBuffer(queue, buffer, blocks, offset, bytes, memory, wait_count,
                                    wait_list, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t bytes, const void *memory, cl_uint wait_count,
                            const cl_event *wait_list, cl_event *event)
{
    before_waiting();
    return real.clEnqueueWriteBuffer(queue, buffer, blocks, offset, bytes, memory, wait_count,
                                     wait_list, event);
}

cl_int clFinish(cl_command_queue queue)
{
    before_waiting();
    return real.clFinish(queue);
}

cl_int clFlush(cl_command_queue queue)
{
    before_waiting();
    return real.clFlush(queue);
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    before_waiting();
    return real.clWaitForEvents(count, events);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value,
                      size_t *size_needed)
{
    before_waiting();
    return real.clGetEventInfo(event, name, size, value, size_needed);
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    before_waiting();
    return real.clReleaseCommandQueue(queue);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
