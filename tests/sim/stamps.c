/* What the driver reports of the timeline, which need not be the truth. */
#include "answer.h"
#include "driver.h"
#include "faults.h"
#include "host_time.h"
#include "timeline.h"

struct stamps {
    cl_ulong queued, submit, start, end;
};

static const cl_ulong misorder_ns = 1000;
static const cl_ulong lateness_ns = 1000000000;
static const cl_ulong wrap_ns = UINT64_C(1) << 32;

static cl_ulong read_counter(const struct device_config *config, int64_t time_ns)
{
    const long double scaled = (long double)time_ns * (long double)config->stamp_scale;
    const cl_ulong steps = (cl_ulong)(scaled / (long double)config->stamp_step);
    const cl_ulong stamp = (cl_ulong)((long double)steps * (long double)config->stamp_step) +
                           (cl_ulong)config->stamp_origin;
    return config->stamp_bits < 64 ? stamp & ((UINT64_C(1) << config->stamp_bits) - 1) : stamp;
}

static enum stamp_fault fault_of(cl_event event)
{
    const struct device_config *config = event->object.device->config;
    const int64_t every = config->stamp_fault_every;
    return every > 0 && event->profiled_number % every == 0 ? config->stamp_fault : STAMPS_SOUND;
}

static struct stamps spoil(struct stamps sound, enum stamp_fault fault, cl_ulong tick)
{
    switch (fault) {
    case STAMPS_ZERO:
        return (struct stamps){0, 0, 0, 0};
    case STAMPS_CONSTANT:
        return (struct stamps){0, 1, 2, 3};
    case STAMPS_END_BEFORE_START:
        return (struct stamps){sound.queued, sound.submit, sound.start, sound.start - misorder_ns};
    case STAMPS_SUBMIT_AFTER_START:
        return (struct stamps){sound.queued, sound.start + misorder_ns, sound.start, sound.end};
    case STAMPS_REWRITTEN:
        return (struct stamps){sound.start - 2 * tick, sound.start - tick, sound.start, sound.end};
    case STAMPS_TOO_LONG:
        return (struct stamps){sound.queued, sound.submit, sound.start, sound.end + lateness_ns};
    case STAMPS_WRAP:
        return (struct stamps){sound.queued, sound.submit, sound.start - wrap_ns,
                               sound.end - wrap_ns};
    case STAMPS_START_IS_END:
        return (struct stamps){sound.queued, sound.submit, sound.start, sound.start};
    default:
        return sound;
    }
}

/* Of the clock behind START and END, from that behind QUEUED and SUBMIT. */
static int64_t offset_ns(cl_event event, int64_t time_ns)
{
    const struct device_config *config = event->object.device->config;
    const double drift_ns = config->start_drift * (double)(time_ns - TIME_AT_START_NS);

    int64_t fit = event->profiled_number;
    if (config->start_error_period > 0)
        fit = event->queued_ns / config->start_error_period;
    const int64_t error_ns = uniform(fit, 2 * config->start_error) - config->start_error;

    return config->start_ahead - config->start_behind + (int64_t)drift_ns + error_ns;
}

static struct stamps stamps_of(cl_event event)
{
    const struct device_config *config = event->object.device->config;
    const struct stamps read = {
        read_counter(config, event->queued_ns),
        read_counter(config, event->submit_ns),
        read_counter(config, event->stamped_start_ns + offset_ns(event, event->start_ns)),
        read_counter(config, event->end_ns + offset_ns(event, event->end_ns)),
    };

    const bool rewrites = config->rewrites && read.start < read.submit;
    return spoil(read, rewrites ? STAMPS_REWRITTEN : fault_of(event), (cl_ulong)config->resolution);
}

static bool has_stamps(cl_event event)
{
    driver_lock();
    const bool is_complete = status_at(event, host_now_ns()) == CL_COMPLETE;
    driver_unlock();
    return is_complete && event->profiled_number > 0 && fault_of(event) != STAMPS_REFUSED;
}

cl_int sim_clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t capacity,
                                   void *value, size_t *size)
{
    if (CALL_FAILS(event->object.device))
        return CL_OUT_OF_RESOURCES;
    if (!has_stamps(event))
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    if (fault_of(event) == STAMPS_UNWRITTEN)
        return CL_SUCCESS;

    const struct query query = {capacity, value, size};
    const struct stamps stamps = stamps_of(event);
    switch (name) {
    case CL_PROFILING_COMMAND_QUEUED:
        return answer_ulong(query, stamps.queued);
    case CL_PROFILING_COMMAND_SUBMIT:
        return answer_ulong(query, stamps.submit);
    case CL_PROFILING_COMMAND_START:
        return answer_ulong(query, stamps.start);
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE:
        return answer_ulong(query, stamps.end);
    default:
        return CL_INVALID_VALUE;
    }
}
