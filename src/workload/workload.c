/* Answers questions about a checked workload. */
#include "workload/workload.h"

#include <inttypes.h>
#include <math.h>

#include "base/string.h"

size_t workload_find_buffer(const struct workload *workload, const char *name)
{
    for (size_t i = 0; i < workload->buffers.count; i++)
        if (string_equal(workload->buffers.items[i].name, name))
            return i;
    return SIZE_MAX;
}

size_t workload_step_bytes(const struct workload *workload, const struct workload_step *step)
{
    return step->bytes ? step->bytes : workload->buffers.items[step->target].bytes;
}

double workload_step_delay_ns(const struct workload *workload, const struct workload_step *step)
{
    if (step->kind != STEP_LAUNCH)
        return 0;
    return (double)(step->delay ? step->delay : workload->kernels.items[step->target].delay);
}

double workload_least_ns(const struct workload *workload)
{
    double queue_ns[WORKLOAD_MOST_QUEUES] = {0};
    double least_ns = 0;
    FOR_EACH (const struct workload_step *, step, &workload->sequence) {
        const size_t queue = (*step)->queue;
        if (!workload_queue_at(workload, queue).out_of_order)
            queue_ns[queue] += workload_step_delay_ns(workload, *step);
        least_ns = fmax(least_ns, queue_ns[queue]);
    }
    return least_ns;
}

size_t workload_largest_transfer(const struct workload *workload, enum step_memory memory)
{
    size_t largest = 0;
    FOR_EACH (const struct workload_step *, each, &workload->written) {
        const struct workload_step *step = *each;
        const bool is_transfer = step->write || step->read || host_ptr_is_given(step->host_ptr);
        if (is_transfer && step->memory == memory && workload_step_bytes(workload, step) > largest)
            largest = workload_step_bytes(workload, step);
    }
    return largest;
}

size_t workload_batch(const struct workload *workload)
{
    if (workload->ends_idle && workload->thread_count == 1)
        return 1;
    return (WORKLOAD_BATCH_COMMANDS + workload->commands - 1) / workload->commands;
}

const char *workload_build_options(struct arena *arena, const struct workload_kernel *kernel)
{
    return JOIN_KNOWN(arena, " ", "-cl-kernel-arg-info", kernel->options);
}

struct workload_queue workload_queue_at(const struct workload *workload, size_t position)
{
    if (position < workload->queues.count)
        return workload->queues.items[position];
    return (struct workload_queue){0};
}

bool workload_has_step(const struct workload *workload, enum step_kind kind)
{
    FOR_EACH (const struct workload_step *, step, &workload->written)
        if ((*step)->kind == kind)
            return true;
    return false;
}

const struct workload_kernel *workload_first_file(const struct workload *workload)
{
    FOR_EACH (const struct workload_kernel, kernel, &workload->kernels)
        if (kernel->file)
            return kernel;
    return NULL;
}

struct digest {
    struct arena *arena;
    uint64_t hash;
    bool ignores_names;
    struct strings names;
};

/* Where all kernels are delays, every text is a name, and counts only by its first appearance. So
 * an anonymized workload keeps its digest. */
static void add_value(struct digest *digest, const struct property *value)
{
    const char *text = string_or(property_as_text(digest->arena, value), "");
    if (value->kind == PROPERTY_TEXT && digest->ignores_names)
        text =
            arena_format(digest->arena, "%zu", strings_intern(digest->arena, &digest->names, text));
    digest->hash = string_hash(string_hash(digest->hash, text), ",");
}

/* Empty fields are left out, so that a key which a later release adds changes no digest. A file may
 * move, as long as its content stays. */
static void add_field(struct digest *digest, const struct field *field, const void *value)
{
    struct property single;
    if (field->type == FIELD_CHOICE) {
        add_value(digest, &(struct property){.number = *(const int *)value});
    } else if (field_single_value(field, value, &single)) {
        add_value(digest, &single);
    } else if (field->type == FIELD_OBJECT) {
        FOR_EACH_FIELD (member, field->shape) {
            if (field_is_empty(member, field_value(member, value)) ||
                string_list_has("format_version,$schema,notes,file", ',', member->name))
                continue;
            digest->hash = string_hash(digest->hash, member->name);
            add_field(digest, member, field_value(member, value));
        }
    } else {
        const struct field item = field_item(field);
        const struct any_list list = list_view(value);
        for (size_t i = 0; i < list.count; i++)
            add_field(digest, &item, (const char *)list.items + i * item.size);
    }
    digest->hash = string_hash(digest->hash, ";");
}

const char *workload_digest(struct arena *arena, const struct workload *workload)
{
    struct arena scratch = {0};
    struct digest digest = {&scratch, STRING_HASH_SEED, !workload_first_file(workload)};
    add_field(&digest, &(struct field){.type = FIELD_OBJECT, .shape = &workload_shape}, workload);
    arena_release_scratch(&scratch, arena);
    return arena_format(arena, "%016" PRIx64, digest.hash);
}

struct workload workload_copy(struct arena *arena, const struct workload *workload)
{
    struct workload copy;
    shape_copy_without_raw(arena, &workload_shape, workload, NULL, &copy);
    return copy;
}
