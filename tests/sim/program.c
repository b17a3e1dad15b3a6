/* Programs. Nothing is compiled: a build only looks at which clock its options ask for. */
#include "answer.h"
#include "driver.h"
#include "faults.h"
#include "host_memory.h"
#include "host_time.h"
#include "keys.h"

#include <stdlib.h>
#include <string.h>

static size_t piece_length(const char **pieces, const size_t *lengths, cl_uint index)
{
    return lengths && lengths[index] ? lengths[index] : strlen(pieces[index]);
}

static char *join_source(cl_uint count, const char **pieces, const size_t *lengths)
{
    size_t length = 0;
    for (cl_uint i = 0; i < count; i++)
        length += piece_length(pieces, lengths, i);
    char *source = calloc(length + 1, 1);
    char *end = source;
    for (cl_uint i = 0; source && i < count; i++)
        end = mempcpy(end, pieces[i], piece_length(pieces, lengths, i));
    return source;
}

cl_program sim_clCreateProgramWithSource(cl_context context, cl_uint count, const char **pieces,
                                         const size_t *lengths, cl_int *status)
{
    if (CALL_FAILS(context->object.device))
        return not_created(CL_OUT_OF_RESOURCES, status);
    if (count == 0 || !pieces)
        return not_created(CL_INVALID_VALUE, status);

    cl_program program = calloc(1, sizeof *program);
    if (program)
        program->source = join_source(count, pieces, lengths);
    if (!program || !program->source) {
        free(program);
        return not_created(CL_OUT_OF_HOST_MEMORY, status);
    }
    object_init(&program->object, context->object.device);
    object_retain(&context->object);
    program->context = context;
    program->status = CL_BUILD_NONE;
    return created(program, status);
}

void program_release(cl_program program)
{
    if (!object_drop(&program->object))
        return;
    context_release(program->context);
    free(program->options);
    free(program->source);
    free(program);
}

cl_int sim_clRetainProgram(cl_program program)
{
    if (CALL_FAILS(program->object.device))
        return CL_OUT_OF_RESOURCES;
    object_retain(&program->object);
    return CL_SUCCESS;
}

cl_int sim_clReleaseProgram(cl_program program)
{
    if (CALL_FAILS(program->object.device))
        return CL_OUT_OF_RESOURCES;
    program_release(program);
    return CL_SUCCESS;
}

/* LOOP if the options name no clock, NONE if they name an unknown one. */
static enum kernel_clock requested_clock(const char *options)
{
    static const char prefix[] = "DELAY_CLOCK_";
    const char *macro = strstr(options, prefix);
    if (!macro)
        return KERNEL_CLOCK_LOOP;
    const char *name = macro + strlen(prefix);
    const size_t length = strcspn(name, " =");
    for (int i = KERNEL_CLOCK_LOOP; kernel_clock_words[i]; i++) {
        const char *word = kernel_clock_words[i];
        if (strlen(word) == length && strncasecmp(word, name, length) == 0)
            return (enum kernel_clock)i;
    }
    return KERNEL_CLOCK_NONE;
}

static bool compile(cl_program program, enum kernel_clock clock)
{
    const struct device_config *config = program->object.device->config;
    const bool is_uncached = strstr(program->source, "#define copy copy_") != NULL;
    host_spend(is_uncached ? config->build_uncached : config->build);

    const bool is_device_clock = clock != KERNEL_CLOCK_NONE && clock == config->clock;
    if (is_device_clock && config->clock_fault == TICKS_FATAL_BUILD)
        exit_in("clBuildProgram");
    return is_device_clock || clock == KERNEL_CLOCK_LOOP;
}

cl_int sim_clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                          const char *options, void (*notify)(cl_program, void *), void *data)
{
    if (CALL_FAILS(program->object.device))
        return CL_OUT_OF_RESOURCES;
    if (devices && (device_count != 1 || devices[0] != program->object.device))
        return CL_INVALID_DEVICE;
    char *kept_options = strdup(options ? options : "");
    if (!kept_options)
        return CL_OUT_OF_HOST_MEMORY;
    const enum kernel_clock clock = requested_clock(kept_options);
    const bool lacks_store = strstr(kept_options, UNCACHED_STORE_OPTION) &&
                             program->object.device->config->host_memory != MEMORY_XE_HPG;
    const bool lacks_info = strstr(kept_options, "-cl-kernel-arg-info") &&
                            program->object.device->config->no_argument_info;
    const bool is_built = compile(program, clock) && !lacks_store && !lacks_info;

    driver_lock();
    free(program->options);
    program->options = kept_options;
    program->clock = clock;
    program->status = is_built ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
    driver_unlock();

    if (notify)
        notify(program, data);
    return is_built ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
}

cl_int sim_clGetProgramInfo(cl_program program, cl_program_info name, size_t capacity, void *value,
                            size_t *size)
{
    if (CALL_FAILS(program->object.device))
        return CL_OUT_OF_RESOURCES;
    const struct query query = {capacity, value, size};
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT:
        return answer_uint(query, program->object.references);
    case CL_PROGRAM_CONTEXT:
        return answer_pointer(query, program->context);
    case CL_PROGRAM_NUM_DEVICES:
        return answer_uint(query, 1);
    case CL_PROGRAM_DEVICES:
        return answer_pointer(query, program->object.device);
    case CL_PROGRAM_SOURCE:
        return answer_string(query, program->source);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int answer_build_query(struct query query, cl_program program, cl_program_build_info name)
{
    static const char failure_log[] = "error: the simulated device has no such clock or store\n";
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return answer_int(query, program->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return answer_string(query, program->options ? program->options : "");
    case CL_PROGRAM_BUILD_LOG:
        return answer_string(query, program->status == CL_BUILD_ERROR ? failure_log : "");
    default:
        return CL_INVALID_VALUE;
    }
}

cl_int sim_clGetProgramBuildInfo(cl_program program, cl_device_id device,
                                 cl_program_build_info name, size_t capacity, void *value,
                                 size_t *size)
{
    if (CALL_FAILS(program->object.device))
        return CL_OUT_OF_RESOURCES;
    if (device != program->object.device)
        return CL_INVALID_DEVICE;
    driver_lock();
    const cl_int status = answer_build_query((struct query){capacity, value, size}, program, name);
    driver_unlock();
    return status;
}
