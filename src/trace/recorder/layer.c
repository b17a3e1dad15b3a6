/* The way down to the driver, and the recorder's one lock. */
#include "trace/recorder/recorder.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <time.h>

cl_icd_dispatch below;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Where the library behind `below` was loaded. NULL under the hooks, which are in this one. */
static const void *loader_base;

static bool find_loader(Dl_info *library)
{
    const void *address = NULL;
    memcpy(&address, &below.clFinish, sizeof address);
    return dladdr(address, library) != 0;
}

void layer_set_below(const cl_icd_dispatch *target, size_t size)
{
    Dl_info library;
    memcpy(&below, target, size);
    loader_base = find_loader(&library) ? library.dli_fbase : NULL;
}

bool layer_has_loader(void)
{
    Dl_info library;
    return !loader_base || (find_loader(&library) && library.dli_fbase == loader_base);
}

bool layer_keep_loader_open(void)
{
    Dl_info library;
    if (!layer_has_loader())
        return false;

    /* It fails for a loader that is linked into the program, which stays anyway. */
    if (find_loader(&library) && !dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD))
        (void)dlerror();
    return true;
}

SELDOM struct thread *this_thread(void)
{
    static _Thread_local struct thread thread;
    return &thread;
}

void layer_lock(void)
{
    pthread_mutex_lock(&lock);
}

bool layer_lock_within_a_second(void)
{
    struct timespec deadline = {0};
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    return pthread_mutex_timedlock(&lock, &deadline) == 0;
}

void layer_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

cl_int layer_answer(const void *answer, size_t answer_size, size_t room, void *value, size_t *size)
{
    if (value && room < answer_size)
        return CL_INVALID_VALUE;

    if (value)
        memcpy(value, answer, answer_size);
    if (size)
        *size = answer_size;
    return CL_SUCCESS;
}

/* device/ describes a device through these two, so the recorder needs no loader of its own. */
cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                         size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
    return below.clGetPlatformInfo(platform, param_name, param_value_size, param_value,
                                   param_value_size_ret);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret)
{
    return below.clGetDeviceInfo(device, param_name, param_value_size, param_value,
                                 param_value_size_ret);
}
