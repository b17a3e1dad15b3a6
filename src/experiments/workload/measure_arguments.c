/* Sets the arguments of a user's kernel from their texts, by the types that the driver gives. */
#include <math.h>

#include "experiments/workload/player.h"

enum { TEXT_BYTES = 256 };

/* For a pointer to a struct, or to a type of the user's own naming. */
enum { ASSUMED_ELEMENT_BYTES = 16 };

/* Every device has room for a constant buffer of this size. */
#define LEAST_BUFFER_BYTES 65536.0

struct argument {
    cl_uint index;
    char name[TEXT_BYTES];
    char type[TEXT_BYTES]; /* As in "float4*". */
    cl_kernel_arg_address_qualifier space;
    const char *value; /* NULL if none was given. */
};

static double product(const size_t *sizes, cl_uint count)
{
    double all = 1;
    for (cl_uint i = 0; i < count; i++)
        all *= (double)sizes[i];
    return all;
}

static double element_bytes(const struct argument *argument)
{
    struct scalar_type type;
    return scalar_type_parse(argument->type, &type) ? (double)type.bytes : ASSUMED_ELEMENT_BYTES;
}

static MUST_CHECK bool parse_bytes(struct bench *bench, const char *text, const char *expected,
                                   double *bytes)
{
    if (!number_parse_size(text, bytes) || *bytes < 1 || *bytes > WORKLOAD_MOST_BUFFER_BYTES)
        return FAIL(bench->error, ERROR_USAGE, "'%.100s' is not %s", text, expected);
    return true;
}

/* Twice what one element for each work-item takes, since kernels often look at a neighbour's. */
static double usual_buffer_bytes(const struct launch *launch, const struct argument *argument)
{
    if (argument->space == CL_KERNEL_ARG_ADDRESS_CONSTANT)
        return LEAST_BUFFER_BYTES;
    const double bytes = product(launch->global, launch->dimensions) * element_bytes(argument);
    return fmax(LEAST_BUFFER_BYTES, 2 * bytes);
}

static MUST_CHECK bool set_buffer(struct lane *lane, struct launch *launch,
                                  const struct argument *argument)
{
    struct player *player = lane->player;
    struct bench *bench = player->bench;
    const size_t named = workload_find_buffer(player->workload, argument->value);
    if (named != SIZE_MAX)
        return launch_bind(lane, launch, argument->index, named);

    double bytes = usual_buffer_bytes(launch, argument);
    if (argument->value)
        TRY(parse_bytes(bench, argument->value, "a buffer's name, or a size up to 1GiB", &bytes));
    if (bytes > WORKLOAD_MOST_BUFFER_BYTES)
        return FAIL(bench->error, ERROR_USAGE, "for so large a grid, give its size, up to 1GiB");

    player->unnamed_bytes += bytes;
    if (player->unnamed_bytes > WORKLOAD_MOST_BYTES)
        return FAIL(bench->error, ERROR_USAGE, "the arguments take more than the limit of 4 GiB");

    cl_mem buffer = NULL;
    TRY(player_add_buffer(player, (size_t)bytes, &buffer));
    return CL_CALL(bench->error, clSetKernelArg, launch->kernel, argument->index, sizeof(cl_mem),
                   &buffer);
}

static MUST_CHECK bool set_local_memory(struct bench *bench, const struct launch *launch,
                                        const struct argument *argument)
{
    double bytes = product(launch->local, launch->dimensions) * element_bytes(argument);
    if (argument->value)
        TRY(parse_bytes(bench, argument->value, "a size, as in 4KiB", &bytes));
    if (bytes == 0)
        return FAIL(bench->error, ERROR_USAGE, "give its size, as in %s=4KiB, or the local size",
                    argument->name);
    return CL_CALL(bench->error, clSetKernelArg, launch->kernel, argument->index, (size_t)bytes,
                   NULL);
}

static MUST_CHECK bool set_scalar(struct bench *bench, const struct launch *launch,
                                  const struct argument *argument)
{
    if (!argument->value)
        return FAIL(bench->error, ERROR_USAGE,
                    "it has no value; give one with --arg %s=VALUE, or in \"arguments\"",
                    argument->name);

    struct scalar scalar;
    TRY(scalar_parse(argument->type, argument->value, &scalar, bench->error));
    if (clSetKernelArg(launch->kernel, argument->index, scalar.size, scalar.bytes) != CL_SUCCESS)
        return FAIL(bench->error, ERROR_USAGE, "the driver refuses '%.100s', of %zu bytes, for it",
                    argument->value, scalar.size);
    return true;
}

static MUST_CHECK bool set_argument(struct lane *lane, struct launch *launch,
                                    const struct argument *argument)
{
    struct bench *bench = lane->player->bench;
    if (string_starts_with(argument->type, "image") || string_equal(argument->type, "sampler_t"))
        return FAIL(bench->error, ERROR_USAGE, "images and samplers cannot be given");

    if (argument->space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return set_local_memory(bench, launch, argument);
    if (argument->space == CL_KERNEL_ARG_ADDRESS_PRIVATE)
        return set_scalar(bench, launch, argument);
    return set_buffer(lane, launch, argument);
}

static MUST_CHECK bool describe(struct error *error, cl_kernel kernel, struct argument *argument)
{
    const cl_int status = clGetKernelArgInfo(kernel, argument->index, CL_KERNEL_ARG_NAME,
                                             sizeof argument->name - 1, argument->name, NULL);
    if (status == CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
        return FAIL(error, ERROR_USAGE,
                    "the driver does not name the kernel's arguments. NVIDIA's cannot if another "
                    "kernel of the file has none: remove that one, or give it an argument");

    TRY(opencl_check(error, "clGetKernelArgInfo", status));
    TRY(CL_CALL(error, clGetKernelArgInfo, kernel, argument->index, CL_KERNEL_ARG_TYPE_NAME,
                sizeof argument->type - 1, argument->type, NULL));
    return CL_CALL(error, clGetKernelArgInfo, kernel, argument->index,
                   CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof argument->space, &argument->space, NULL);
}

bool launch_set_arguments(struct lane *lane, const struct workload_step *step,
                          struct launch *launch)
{
    struct bench *bench = lane->player->bench;
    cl_uint count = 0;
    TRY(CL_CALL(bench->error, clGetKernelInfo, launch->kernel, CL_KERNEL_NUM_ARGS, sizeof count,
                &count, NULL));

    struct argument *arguments = arena_alloc(bench->arena, count + 1, sizeof *arguments);
    struct strings names = {0};
    TRY(arena_check(bench->arena, bench->error));
    for (cl_uint i = 0; i < count; i++) {
        arguments[i].index = i;
        TRY(describe(bench->error, launch->kernel, &arguments[i]));
        LIST_PUSH(bench->arena, &names, arguments[i].name);
    }

    FOR_EACH (const struct workload_argument, given, &step->arguments) {
        if (!strings_has(&names, given->name))
            return FAIL(bench->error, ERROR_USAGE, "%s has no argument '%s'; it has %s",
                        step->launch, given->name,
                        string_or(strings_join(bench->arena, &names, ", "), "none"));
        for (cl_uint i = 0; i < count; i++)
            if (string_equal(arguments[i].name, given->name))
                arguments[i].value = given->value;
    }

    for (cl_uint i = 0; i < count; i++)
        if (!set_argument(lane, launch, &arguments[i]))
            return FAIL_IN(bench->error, "the argument `%s %s` of %s", arguments[i].type,
                           arguments[i].name, step->launch);
    return true;
}
