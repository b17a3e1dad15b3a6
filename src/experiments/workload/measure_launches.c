/* Gives each launch of a workload a kernel object of its own, with its arguments set. */
#include "experiments/workload/player.h"

static MUST_CHECK bool find_spare(struct player *player, size_t queue, size_t position,
                                  cl_mem *buffer)
{
    cl_mem *spare = &player->spares[queue][position];
    if (!*spare)
        TRY(player_add_buffer(player, sizeof(struct delay_reading), spare));

    *buffer = *spare;
    return true;
}

static MUST_CHECK bool set_extra_arguments(struct lane *lane, const struct workload_step *step,
                                           struct extra_arguments extra, struct launch *launch)
{
    struct player *player = lane->player;
    struct error *error = player->bench->error;
    cl_uint argument = DELAY_ARGUMENTS;
    FOR_EACH (const char *, name, &step->uses)
        TRY(launch_bind(lane, launch, argument++, workload_find_buffer(player->workload, *name)));

    for (size_t i = step->uses.count; i < extra.buffers; i++) {
        cl_mem spare = NULL;
        TRY(find_spare(player, step->queue, 1 + i, &spare));
        TRY(CL_CALL(error, clSetKernelArg, launch->kernel, argument++, sizeof(cl_mem), &spare));
    }

    static const cl_uint zero = 0;
    for (size_t i = 0; i < extra.scalars; i++)
        TRY(CL_CALL(error, clSetKernelArg, launch->kernel, argument++, sizeof zero, &zero));
    return true;
}

static MUST_CHECK bool prepare_delay(struct lane *lane, const struct workload_step *step,
                                     struct launch *launch)
{
    struct player *player = lane->player;
    struct bench *bench = player->bench;
    const double delay_ns = workload_step_delay_ns(player->workload, step);
    const struct extra_arguments extra = workload_extra_arguments(player->workload, step);
    struct delay delay;
    TRY(find_spare(player, step->queue, 0, &delay.readings));
    TRY(delay_create_from(bench, player->delay_source, workload_delay_name(bench->arena, extra),
                          &delay));
    TRY(delay_set_duration(bench, &delay, delay_ns));

    launch->kernel = delay.kernel.handle;
    return set_extra_arguments(lane, step, extra, launch);
}

/* NVIDIA's driver cannot name the arguments in a file where any kernel has none. So that is tried
 * first, and a failure is the user's own only if it remains without. */
static MUST_CHECK bool build_from_file(struct bench *bench, const struct workload_kernel *wanted,
                                       struct kernel *kernel)
{
    const char *options = workload_build_options(bench->arena, wanted);
    if (kernel_create(bench, wanted->function, wanted->source, options, kernel))
        return true;

    bench->build_log = NULL;
    return kernel_create(bench, wanted->function, wanted->source, string_or(wanted->options, ""),
                         kernel);
}

static MUST_CHECK bool prepare_from_file(struct lane *lane, const struct workload_step *step,
                                         struct launch *launch)
{
    struct bench *bench = lane->player->bench;
    const struct workload_kernel *wanted = &lane->player->workload->kernels.items[step->target];

    struct kernel kernel;
    TRY(bench_step(bench, "building %s", wanted->name));
    if (build_from_file(bench, wanted, &kernel)) {
        launch->kernel = kernel.handle;
        return launch_set_arguments(lane, step, launch);
    }

    if (bench->build_log)
        return FAIL(bench->error, ERROR_USAGE, "%s does not build. The driver says:\n%s",
                    wanted->file, bench->build_log);
    return FAIL_IN(bench->error, "the kernel '%s' of %s", wanted->function, wanted->file);
}

bool launch_prepare(struct lane *lane, const struct workload_step *step, struct launch *launch)
{
    /* Without a grid it is one work-item. */
    *launch = (struct launch){.dimensions = 1, .global = {1}, .local = {1}};
    for (cl_uint i = 0; i < step->global.count; i++) {
        launch->dimensions = i + 1;
        launch->global[i] = (size_t)step->global.items[i];
        launch->local[i] = step->local.count > 0 ? (size_t)step->local.items[i] : 0;
    }

    if (lane->player->workload->kernels.items[step->target].file)
        return prepare_from_file(lane, step, launch);
    return prepare_delay(lane, step, launch);
}
