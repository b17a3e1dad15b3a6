#include "timeline.h"

#include "burdens.h"

#include <unistd.h>

static int64_t later(int64_t a_ns, int64_t b_ns)
{
    return a_ns > b_ns ? a_ns : b_ns;
}

static bool is_kernel(cl_event command)
{
    return command->work.type == CL_COMMAND_NDRANGE_KERNEL;
}

bool follows_its_queue(cl_event command)
{
    return !(command->queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ||
           (command->work.type == CL_COMMAND_MARKER && command->awaited_count == 0);
}

int64_t uniform(int64_t seed, int64_t limit)
{
    if (limit == 0)
        return 0;
    uint64_t bits = (uint64_t)seed * UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (int64_t)((bits ^ bits >> 31) % ((uint64_t)limit + 1));
}

/* What the device's kernel with this number, from 1, adds between SUBMIT and START. */
static int64_t kernel_extra_ns(const struct device_config *config, int64_t number)
{
    int64_t extra_ns = uniform(number, config->jitter);
    if (config->process_jitter > 0)
        extra_ns += uniform(-(int64_t)getpid(), config->process_jitter);
    if (number == 1)
        extra_ns += config->first_launch;
    if (config->stall_every > 0 && number % config->stall_every == 0)
        extra_ns += config->stall;
    if (config->slow_every > 0 && (number - 1) % config->slow_every < config->slow_run)
        extra_ns += config->slow;
    return extra_ns;
}

static int64_t dispatch_ns(cl_event command)
{
    cl_device_id device = command->object.device;
    const struct device_config *config = device->config;
    const bool was_idle = device->busy_until_ns > 0 &&
                          command->released_ns - device->busy_until_ns >= config->idle_after;
    return config->submit_to_start + burdens_ns(command) + (was_idle ? config->idle_penalty : 0) +
           (is_kernel(command) ? kernel_extra_ns(config, device->kernel_count + 1) : 0);
}

struct predecessor {
    int64_t end_ns;
    bool is_kernel;
    int64_t extra_gap_ns;
};

static void start_after(cl_event command, struct predecessor predecessor)
{
    const struct device_config *config = command->object.device->config;
    if (predecessor.end_ns <= command->queued_ns)
        return;
    int64_t ready_ns = predecessor.end_ns + config->gap + predecessor.extra_gap_ns;
    if (predecessor.is_kernel)
        ready_ns += config->idle_after_kernel;
    if (predecessor.is_kernel && queue_is_profiling(command->queue))
        ready_ns += config->idle_after_kernel_profiled;
    if (ready_ns < command->start_ns)
        return;

    const bool overlaps = config->overlap > 0 && is_kernel(command);
    command->start_ns = ready_ns;
    command->stamped_start_ns = overlaps ? predecessor.end_ns - config->overlap : ready_ns;
}

static void start_after_predecessors(cl_event command)
{
    const struct device_config *config = command->object.device->config;
    cl_command_queue queue = command->queue;
    if (follows_its_queue(command))
        start_after(command, (struct predecessor){queue->last_end_ns, queue->last_was_kernel, 0});
    if (config->serial && !queue->is_urgent)
        start_after(command, (struct predecessor){command->object.device->busy_until_ns});
    if (config->serial_devices && queue->context->second_device) {
        start_after(command, (struct predecessor){queue->context->object.device->busy_until_ns});
        start_after(command, (struct predecessor){queue->context->second_device->busy_until_ns});
    }
    for (cl_uint i = 0; i < command->awaited_count; i++) {
        cl_event awaited = command->awaited[i];
        int64_t extra_ns =
            config->event_gap + (awaited->queue == queue ? 0 : config->cross_queue_gap);
        if (awaited->object.device != command->object.device)
            extra_ns += config->cross_device_gap;
        start_after(command, (struct predecessor){awaited->end_ns, is_kernel(awaited), extra_ns});
    }
}

static void account_for(cl_event command)
{
    cl_device_id device = command->object.device;
    device->busy_until_ns = later(device->busy_until_ns, command->end_ns);
    if (is_kernel(command)) {
        device->kernel_count++;
        burdens_add_kernel(command);
        device->time_in_kernels_ns += command->end_ns - command->start_ns;
    }
    if (command->end_ns >= command->queue->last_end_ns) {
        command->queue->last_end_ns = command->end_ns;
        command->queue->last_was_kernel = is_kernel(command);
    }
}

void timeline_place(cl_event command)
{
    cl_device_id device = command->object.device;
    command->submit_ns = command->released_ns + device->config->queued_to_submit;
    command->start_ns = command->submit_ns + dispatch_ns(command);
    command->stamped_start_ns = command->start_ns;
    start_after_predecessors(command);
    command->end_ns =
        command->start_ns + command->work.run(&command->work, device, command->start_ns);
    if (is_kernel(command) && command->profiled_number > 0)
        command->end_ns += device->config->profiled_run;
    command->is_scheduled = true;
    account_for(command);
}

int64_t queue_completion_ns(cl_command_queue queue)
{
    const struct device_config *config = queue->object.device->config;
    return config->completion + (queue->is_throttled ? config->throttled_completion : 0);
}

int64_t completion_ns(cl_event command)
{
    return command->end_ns + queue_completion_ns(command->queue);
}

cl_int status_at(cl_event command, int64_t now_ns)
{
    if (!command->is_scheduled || now_ns < command->submit_ns)
        return CL_QUEUED;
    if (now_ns < command->start_ns)
        return CL_SUBMITTED;
    return now_ns < completion_ns(command) ? CL_RUNNING : CL_COMPLETE;
}
