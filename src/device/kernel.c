/* Builds kernels, gives them a shape, and warms them up. */
#include "device/kernel.h"

#include <string.h>

#include "base/string.h"
#include "base/utf8.h"
#include "kernel_sources.h"

static const char *read_build_log(struct bench *bench, cl_program program)
{
    size_t size = 0;
    if (clGetProgramBuildInfo(program, bench->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size) !=
        CL_SUCCESS)
        return "no build log";

    char *log = arena_alloc(bench->arena, size + 1, 1);
    if (!log || clGetProgramBuildInfo(program, bench->device, CL_PROGRAM_BUILD_LOG, size, log,
                                      NULL) != CL_SUCCESS)
        return "no build log";
    return string_trim(log);
}

static const char *first_error(struct arena *arena, const char *log)
{
    const char *line = string_or(strstr(log, "error"), log);
    return utf8_clean(arena, arena_format(arena, "%.*s", (int)strcspn(line, "\n"), line));
}

static MUST_CHECK bool build(struct bench *bench, struct program *program)
{
    cl_int status = CL_SUCCESS;
    program->handle = clCreateProgramWithSource(bench->context, 1, &program->source, NULL, &status);
    TRY(opencl_check(bench->error, "clCreateProgramWithSource", status));
    if (CL_CALL(bench->error, clBuildProgram, program->handle, 0, NULL, program->options, NULL,
                NULL))
        return true;

    const struct error cause = *bench->error;
    const char *log = read_build_log(bench, program->handle);
    bench->build_log = string_or(log, arena_copy(bench->arena, cause.message));
    TRY(CL_CALL(bench->error, clReleaseProgram, program->handle));
    return FAIL(bench->error, ERROR_DRIVER, "%s: %.200s", cause.message,
                first_error(bench->arena, log));
}

static MUST_CHECK bool find_or_build(struct bench *bench, struct program *program)
{
    FOR_EACH (const struct program, built, &bench->programs) {
        if (string_equal(built->source, program->source) &&
            string_equal(built->options, program->options)) {
            *program = *built;
            return true;
        }
    }

    if (!LIST_RESERVE(bench->arena, &bench->programs, 1))
        return FAIL_MEMORY(bench->error);
    TRY(build(bench, program));
    bench->programs.items[bench->programs.count++] = *program;
    return true;
}

bool kernel_create(struct bench *bench, const char *name, const char *source, const char *options,
                   struct kernel *kernel)
{
    struct program program = {source, options, NULL};
    TRY(find_or_build(bench, &program));

    cl_int status = CL_SUCCESS;
    *kernel = (struct kernel){clCreateKernel(program.handle, name, &status), 1, 1};
    return bench_adopt(bench, (struct object){OBJECT_KERNEL, kernel->handle}, "clCreateKernel",
                       status);
}

bool kernel_create_empty(struct bench *bench, struct kernel *kernel)
{
    TRY(bench_step(bench, "building the empty kernel"));
    return kernel_create(bench, "empty", EMPTY_SOURCE, "", kernel);
}

bool kernel_shape(struct bench *bench, struct kernel *kernel, size_t groups, size_t group_size)
{
    const size_t most = bench->job->device.capabilities.max_group_size;
    if (group_size > most)
        return FAIL(bench->error, ERROR_UNSUPPORTED,
                    "groups of %zu items are more than the device's limit of %zu", group_size,
                    most);

    kernel->items = groups * group_size;
    kernel->group_size = group_size;
    return true;
}

bool kernel_shape_at_most(struct bench *bench, struct kernel *kernel, size_t groups,
                          size_t group_size)
{
    const size_t most = bench->job->device.capabilities.max_group_size;
    return kernel_shape(bench, kernel, groups, most == 0 ? group_size : at_most(group_size, most));
}

bool kernel_warm_up(struct bench *bench, cl_command_queue queue, const struct kernel *kernel,
                    bool with_events)
{
    double ignored_ns = 0;
    for (size_t i = 0; i < warm_up_launches(bench); i++)
        TRY(kernel_time(bench, queue, kernel, event_if(bench, with_events), &ignored_ns));
    return commands_release(bench, bench->error);
}
