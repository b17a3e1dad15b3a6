#include "model/workload.h"

#define OPTIONAL(owner, member, type) FIELD(owner, member, type), .omit_empty = true
#define OF_STEP(member, type) OPTIONAL(workload_step, member, type)
#define OF_KERNEL(member, type) OPTIONAL(workload_kernel, member, type)

static const struct field argument_fields[] = {
    {FIELD(workload_argument, name, FIELD_TEXT)},
    {FIELD(workload_argument, value, FIELD_TEXT), .notation = NOTATION_TEXT_OR_NUMBER},
};
static const struct shape argument_shape = SHAPE(workload_argument, argument_fields);

static const char *const memory_names[] = {"pageable", "pinned", NULL};
static const char *const host_ptr_names[] = {"none", "use", "alloc", "copy", NULL};
static const char *const wait_names[] = {"event", "polling", "callback", NULL};

static const struct field step_fields[] = {
    {OF_STEP(launch, FIELD_NULLABLE_TEXT)},
    {OF_STEP(write, FIELD_NULLABLE_TEXT)},
    {OF_STEP(read, FIELD_NULLABLE_TEXT)},
    {OF_STEP(copy, FIELD_NULLABLE_TEXT)},
    {OF_STEP(fill, FIELD_NULLABLE_TEXT)},
    {OF_STEP(map, FIELD_NULLABLE_TEXT)},
    {OF_STEP(unmap, FIELD_NULLABLE_TEXT)},
    {OF_STEP(marker, FIELD_FLAG)},
    {OF_STEP(barrier, FIELD_FLAG)},
    {OF_STEP(flush, FIELD_FLAG)},
    {OF_STEP(finish, FIELD_FLAG)},
    {OF_STEP(wait, FIELD_NULLABLE_TEXT)},
    {OF_STEP(new, FIELD_NULLABLE_TEXT)},
    {OF_STEP(query, FIELD_COUNT)},
    {OF_STEP(host, FIELD_COUNT), .notation = NOTATION_DURATION},
    {OF_STEP(sleep, FIELD_COUNT), .notation = NOTATION_DURATION},
    {OF_STEP(repeat, FIELD_COUNT)},

    {OF_STEP(global, FIELD_NUMBERS)},
    {OF_STEP(local, FIELD_NUMBERS)},
    {OF_STEP(arguments, FIELD_LIST), .shape = &argument_shape, .notation = NOTATION_BY_NAME},
    {OF_STEP(delay, FIELD_COUNT), .notation = NOTATION_DURATION},
    {OF_STEP(uses, FIELD_STRINGS)},
    {OF_STEP(to, FIELD_NULLABLE_TEXT)},
    {OF_STEP(bytes, FIELD_COUNT), .notation = NOTATION_SIZE},
    {OF_STEP(blocking, FIELD_FLAG)},
    {OF_STEP(memory, FIELD_CHOICE), .names = memory_names},
    {OF_STEP(host_ptr, FIELD_CHOICE), .names = host_ptr_names},
    {OF_STEP(by, FIELD_CHOICE), .names = wait_names},
    {OF_STEP(every, FIELD_COUNT), .notation = NOTATION_DURATION},
    {OF_STEP(queue, FIELD_COUNT)},
    {OF_STEP(after, FIELD_STRINGS)},
    {OF_STEP(event, FIELD_NULLABLE_TEXT)},
    {OF_STEP(thread, FIELD_COUNT)},
    {OF_STEP(steps, FIELD_LIST), .shape = &workload_step_shape, .has_short_items = true},
};
const struct shape workload_step_shape = SHAPE(workload_step, step_fields);

static const struct field queue_fields[] = {
    {OPTIONAL(workload_queue, out_of_order, FIELD_FLAG)},
    {OPTIONAL(workload_queue, profiling, FIELD_FLAG)},
};
static const struct shape queue_shape = SHAPE(workload_queue, queue_fields);

static const struct field buffer_fields[] = {
    {FIELD(workload_buffer, name, FIELD_TEXT)},
    {FIELD(workload_buffer, bytes, FIELD_COUNT), .notation = NOTATION_SIZE},
};
static const struct shape buffer_shape = SHAPE(workload_buffer, buffer_fields);

static const struct field kernel_fields[] = {
    {FIELD(workload_kernel, name, FIELD_TEXT)},
    {OF_KERNEL(file, FIELD_NULLABLE_TEXT)},
    {OF_KERNEL(function, FIELD_NULLABLE_TEXT)},
    {OF_KERNEL(options, FIELD_NULLABLE_TEXT)},
    {OF_KERNEL(hash, FIELD_NULLABLE_TEXT)},
    {OF_KERNEL(delay, FIELD_COUNT), .notation = NOTATION_DURATION},
    {OF_KERNEL(buffers, FIELD_COUNT)},
    {OF_KERNEL(scalars, FIELD_COUNT)},
};
static const struct shape kernel_shape = SHAPE(workload_kernel, kernel_fields);

static const struct field workload_fields[] = {
    {FIELD(workload, format, FIELD_NULLABLE_TEXT), .required = true},
    {FIELD(workload, format_version, FIELD_COUNT), .required = true},
    {"$schema", FIELD_NULLABLE_TEXT, offsetof(struct workload, schema), .omit_empty = true},
    {OPTIONAL(workload, notes, FIELD_STRINGS), .has_short_items = true},
    {OPTIONAL(workload, queues, FIELD_LIST), .shape = &queue_shape, .has_short_items = true},
    {OPTIONAL(workload, buffers, FIELD_LIST), .shape = &buffer_shape, .notation = NOTATION_BY_NAME},
    {OPTIONAL(workload, kernels, FIELD_LIST), .shape = &kernel_shape, .notation = NOTATION_BY_NAME,
     .has_short_items = true},
    {FIELD(workload, steps, FIELD_LIST), .shape = &workload_step_shape, .has_short_items = true},
};
const struct shape workload_shape = SHAPE(workload, workload_fields);

void sequence_add(struct arena *arena, struct step_sequence *sequence,
                  const struct workload_step *step)
{
    const struct workload_step **place = list_add(arena, sequence, sizeof(void *));
    if (place)
        *place = step;
}
