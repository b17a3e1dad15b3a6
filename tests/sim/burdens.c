#include "burdens.h"

#include "driver.h"
#include "host_time.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

static int shared_file = -1;
static _Thread_local bool has_launched;

/* A list, so that a leak checker does not take it for a mistake. */
static void *leaked;

void burdens_join_device(cl_device_id device)
{
    if (device->config->shared.length == 0 || shared_file >= 0)
        return;

    shared_file = open(device->config->shared.bytes, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fcntl(shared_file, F_SETLK, &(struct flock){.l_type = F_RDLCK}) != 0)
        die("cannot lock %s", device->config->shared.bytes);
}

static bool has_neighbour(void)
{
    struct flock lock = {.l_type = F_WRLCK};
    return shared_file >= 0 && fcntl(shared_file, F_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

static double of_kernel_ns(cl_device_id device, const struct kernel_call *call)
{
    const struct device_config *config = device->config;
    double burden_ns = (double)config->per_argument * (double)call->argument_count;
    burden_ns += config->per_argument_byte * (double)call->argument_bytes;
    burden_ns += config->per_earlier_kernel * (double)device->kernel_count;

    if (call->kernel != device->last_kernel)
        burden_ns += (double)config->kernel_switch;
    if (device->thread_count > 1)
        burden_ns += (double)config->threaded;
    if (device->has_had_callback)
        burden_ns += (double)config->after_callback;
    if (has_neighbour())
        burden_ns += (double)config->beside_process;
    return burden_ns;
}

int64_t burdens_ns(cl_event command)
{
    cl_device_id device = command->object.device;
    if (command->work.type != CL_COMMAND_NDRANGE_KERNEL)
        return 0;

    double burden_ns = of_kernel_ns(device, &command->work.launch.call);
    burden_ns += device->config->per_live_buffer * (double)device->live_buffer_count;
    burden_ns += device->config->per_live_event * (double)device->live_event_count;
    return (int64_t)(burden_ns + 0.5);
}

static void leak(size_t bytes)
{
    void **block = malloc(sizeof leaked + bytes);
    if (!block)
        die("no memory is left to leak");

    memset(block + 1, 1, bytes);
    *block = leaked;
    leaked = block;
}

void burdens_add_kernel(cl_event command)
{
    cl_device_id device = command->object.device;
    device->last_kernel = command->work.launch.call.kernel;
    device->thread_count += !has_launched;
    has_launched = true;

    if (device->config->type == TYPE_CPU)
        host_charge(command->end_ns - command->start_ns);
    if (device->config->leak > 0)
        leak((size_t)device->config->leak);
}
