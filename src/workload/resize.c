/* Gives a workload other sizes, as a scan does. */
#include "workload/workload.h"

#include "base/string.h"

static bool concerns(const struct resizing *resizing, const char *name)
{
    return string_equal(resizing->only, "*") || string_list_has(resizing->only, ',', name);
}

static void set_first_dimension(struct arena *arena, struct numbers *sizes, size_t dimensions,
                                size_t first)
{
    for (size_t i = sizes->count; first && i < dimensions; i++)
        LIST_PUSH(arena, sizes, 1);
    if (first && sizes->count > 0)
        sizes->items[0] = (double)first;
}

/* Gives the number of launches concerned. */
static size_t resize_launches(struct arena *arena, const struct workload_steps *steps,
                              const struct resizing *resizing)
{
    size_t count = 0;
    FOR_EACH (struct workload_step, step, steps) {
        count += resize_launches(arena, &step->steps, resizing);
        if (!step->launch || !concerns(resizing, step->launch))
            continue;

        if (step->global.count == 0 && resizing->local)
            LIST_PUSH(arena, &step->global, (double)resizing->local);
        set_first_dimension(arena, &step->global, 1, resizing->global);
        set_first_dimension(arena, &step->local, step->global.count, resizing->local);
        if (resizing->delay)
            step->delay = resizing->delay;
        count++;
    }
    return count;
}

bool workload_resize(struct arena *arena, struct workload *workload, struct resizing resizing,
                     struct error *error)
{
    size_t buffers = 0;
    FOR_EACH (struct workload_buffer, buffer, &workload->buffers) {
        if (resizing.bytes && concerns(&resizing, buffer->name)) {
            buffer->bytes = resizing.bytes;
            buffers++;
        }
    }

    const char *among =
        string_equal(resizing.only, "*") ? "" : " among those that " WORKLOAD_ONLY_KEY " names";
    const size_t launches = resize_launches(arena, &workload->steps, &resizing);
    if (resizing.bytes && buffers == 0)
        return FAIL(error, ERROR_USAGE, "the workload has no buffer to resize%s", among);
    if ((resizing.global || resizing.local || resizing.delay) && launches == 0)
        return FAIL(error, ERROR_USAGE, "the workload has no launch to resize%s", among);
    return workload_check(arena, workload, error);
}
