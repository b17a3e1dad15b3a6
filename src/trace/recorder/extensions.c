/* A program gets an extension's functions from its driver by name, and calls them past any loader.
 * For those that enqueue a command or create a queue, it is given a function that records and calls
 * the driver's. */
#include "trace/recorder/recorder.h"

#include <stdatomic.h>
#include <string.h>

#include "base/os/clock.h"
#include "base/string.h"

typedef void any_function(void);

/* Each driver that has an extension needs a wrapper of its own. */
enum { MOST_DRIVERS = 3 };
static any_function *_Atomic originals[FUNCTION_COUNT][MOST_DRIVERS];

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_WRAPPER(driver, queue, function, parameters, arguments, ...)                       \
    static cl_int function##_##driver parameters ENQUEUE(                                         \
        function, ((cl_int(*) parameters)originals[FUNCTION_##function][driver])arguments, queue, \
        NULL, __VA_ARGS__)
/* NOLINTEND(bugprone-macro-parentheses) */
#define DEFINE_WRAPPERS(...) \
    DEFINE_WRAPPER(0, __VA_ARGS__) DEFINE_WRAPPER(1, __VA_ARGS__) DEFINE_WRAPPER(2, __VA_ARGS__)

/* A command buffer has a queue of its own, which only its event tells. */
#define DEFINE_WITHOUT_QUEUE(...) DEFINE_WRAPPERS(NULL, __VA_ARGS__)
#define DEFINE_WITH_QUEUE(...) DEFINE_WRAPPERS(queue, __VA_ARGS__)
REPLAYING_CALLS(DEFINE_WITHOUT_QUEUE)
EXTENSION_CALLS_ON_A_QUEUE(DEFINE_WITH_QUEUE)

/* Two extensions have this function, each with its own suffix. */
#define QUEUE_CREATOR FUNCTION_clCreateCommandQueueWithProperties
#define DEFINE_CREATOR(driver)                                                                    \
    static cl_command_queue clCreateCommandQueueWithProperties_##driver(                          \
        cl_context context, cl_device_id device, const cl_queue_properties *list, cl_int *status) \
    {                                                                                             \
        queue_creator *create = (queue_creator *)originals[QUEUE_CREATOR][driver];                \
        return queue_create_profiled(create, context, device, list, status);                      \
    }
DEFINE_CREATOR(0)
DEFINE_CREATOR(1)
DEFINE_CREATOR(2)

#define WRAPPERS(function, ...)                                                          \
    [FUNCTION_##function] = {(any_function *)function##_0, (any_function *)function##_1, \
                             (any_function *)function##_2},
static any_function *const wrappers[FUNCTION_COUNT][MOST_DRIVERS] = {
    EXTENSION_CALLS(WRAPPERS) WRAPPERS(clCreateCommandQueueWithProperties, 0)};

static any_function *find_wrapper(size_t function, any_function *original)
{
    for (size_t driver = 0; driver < MOST_DRIVERS && wrappers[function][driver]; driver++) {
        any_function *taken = NULL;
        if (atomic_compare_exchange_strong(&originals[function][driver], &taken, original) ||
            taken == original)
            return wrappers[function][driver];
    }
    return NULL;
}

static void note_unseen(const char *name)
{
    layer_lock();
    (void)spool_add(SPOOL_UNSEEN_FUNCTION, name, strnlen(name, SPOOL_NAME_BYTES));
    layer_unlock();
}

static enum function find_function(const char *name)
{
    if (string_equal(name, "clCreateCommandQueueWithPropertiesKHR") ||
        string_equal(name, "clCreateCommandQueueWithPropertiesINTEL"))
        return QUEUE_CREATOR;

    enum function function = 0;
    while (function < FUNCTION_COUNT && !string_equal(function_name(function), name))
        function++;
    return function;
}

static void *wrap(const char *name, void *address)
{
    if (!address)
        return NULL;

    /* One that a loader has comes through the layer anyway. */
    const enum function function = find_function(name);
    if (function < FUNCTION_COUNT && !wrappers[function][0])
        return address;

    any_function *original = NULL;
    memcpy(&original, &address, sizeof original);
    any_function *wrapper = function < FUNCTION_COUNT ? find_wrapper(function, original) : NULL;
    if (wrapper)
        memcpy(&address, &wrapper, sizeof address);
    else if (string_starts_with(name, "clEnqueue"))
        note_unseen(name);
    return address;
}

void *traced_clGetExtensionFunctionAddress(const char *name)
{
    const int64_t begin_ns = clock_now_ns();
    void *address = below.clGetExtensionFunctionAddress(name);
    call_record_plain(FUNCTION_clGetExtensionFunctionAddress, begin_ns);
    return wrap(name, address);
}

void *traced_clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
    const int64_t begin_ns = clock_now_ns();
    void *address = below.clGetExtensionFunctionAddressForPlatform(platform, name);
    call_record_plain(FUNCTION_clGetExtensionFunctionAddressForPlatform, begin_ns);
    return wrap(name, address);
}
