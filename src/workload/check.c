/* Checks a workload against its limits, and resolves its names. */
#include "workload/workload.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/string.h"

#define OF_COMMANDS "queue,after,event"

enum subject { NO_SUBJECT, A_KERNEL, A_BUFFER, AN_EVENT };

static const struct kind {
    enum subject subject; /* What the value of its own key names. */
    const char *keys;     /* The others that it may have, besides `thread`. */
    const char *command_name;
} kinds[STEP_KIND_COUNT] = {
    [STEP_LAUNCH] = {A_KERNEL, "global,local,arguments,delay,uses," OF_COMMANDS},
    [STEP_WRITE] = {A_BUFFER, "bytes,blocking,memory," OF_COMMANDS, "write-buffer"},
    [STEP_READ] = {A_BUFFER, "bytes,blocking,memory," OF_COMMANDS, "read-buffer"},
    [STEP_COPY] = {A_BUFFER, "to,bytes," OF_COMMANDS, "copy-buffer"},
    [STEP_FILL] = {A_BUFFER, "bytes," OF_COMMANDS, "fill-buffer"},
    [STEP_MAP] = {A_BUFFER, "bytes,blocking," OF_COMMANDS, "map-buffer"},
    [STEP_UNMAP] = {A_BUFFER, OF_COMMANDS, "unmap-memory"},
    [STEP_MARKER] = {NO_SUBJECT, OF_COMMANDS},
    [STEP_BARRIER] = {NO_SUBJECT, OF_COMMANDS},
    [STEP_FLUSH] = {NO_SUBJECT, "queue"},
    [STEP_FINISH] = {NO_SUBJECT, "queue"},
    [STEP_WAIT] = {AN_EVENT, "by,every"},
    [STEP_NEW] = {A_BUFFER, "host_ptr"},
    [STEP_QUERY] = {NO_SUBJECT, ""},
    [STEP_HOST] = {NO_SUBJECT, ""},
    [STEP_SLEEP] = {NO_SUBJECT, ""},
    [STEP_REPEAT] = {NO_SUBJECT, "steps"},
};

struct checker {
    struct arena *arena;
    struct workload *workload;
    struct error *error;
};

#define REFUSE(checker, ...) FAIL((checker)->error, ERROR_USAGE, __VA_ARGS__)

bool workload_is_name(const char *text)
{
    const size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    return length > 0 && length <= WORKLOAD_MOST_NAME_BYTES && text[length] == '\0';
}

static MUST_CHECK bool check_name(const struct checker *checker, const char *name)
{
    if (!workload_is_name(name))
        return REFUSE(checker, "'%.100s' is no name: use up to %d letters, digits, _ and -", name,
                      WORKLOAD_MOST_NAME_BYTES);
    return true;
}

static MUST_CHECK bool check_limit(const struct checker *checker, size_t count, size_t most,
                                   const char *things)
{
    if (count > most)
        return REFUSE(checker, "more than the limit of %zu %s", most, things);
    return true;
}

static MUST_CHECK bool check_delay(const struct checker *checker, size_t delay_ns)
{
    if ((double)delay_ns > WORKLOAD_LONGEST_DELAY_NS)
        return REFUSE(checker, "the delay is over the limit of %s: a system may reset the GPU",
                      number_duration(WORKLOAD_LONGEST_DELAY_NS).text);
    return true;
}

static size_t find_kernel(const struct workload *workload, const char *name)
{
    for (size_t i = 0; i < workload->kernels.count; i++)
        if (string_equal(workload->kernels.items[i].name, name))
            return i;
    return SIZE_MAX;
}

static MUST_CHECK bool check_buffers(const struct checker *checker)
{
    const struct workload_buffers *buffers = &checker->workload->buffers;
    TRY(check_limit(checker, buffers->count, WORKLOAD_MOST_NAMES, "buffers"));

    double total_bytes = 0;
    for (size_t i = 0; i < buffers->count; i++) {
        const struct workload_buffer *buffer = &buffers->items[i];
        TRY(check_name(checker, buffer->name));
        if (workload_find_buffer(checker->workload, buffer->name) != i)
            return REFUSE(checker, "'%s' is given twice", buffer->name);
        if (buffer->bytes < 1 || buffer->bytes > WORKLOAD_MOST_BUFFER_BYTES)
            return REFUSE(checker, "'%s' must have from 1 byte to 1 GiB", buffer->name);
        total_bytes += (double)buffer->bytes;
    }

    if (total_bytes > WORKLOAD_MOST_BYTES)
        return REFUSE(checker, "together they are over the limit of 4 GiB");
    return true;
}

static MUST_CHECK bool check_kernel(const struct checker *checker,
                                    const struct workload_kernel *kernel)
{
    if (kernel->file && (kernel->delay || kernel->buffers || kernel->scalars))
        return REFUSE(checker, "a kernel from a file has no delay, buffers or scalars");
    if (!kernel->file && (kernel->function || kernel->options || kernel->hash))
        return REFUSE(checker, "only a kernel from a file has a function, options or a hash");

    TRY(check_limit(checker, kernel->buffers + kernel->scalars, WORKLOAD_MOST_ARGUMENTS,
                    "arguments"));
    return check_delay(checker, kernel->delay);
}

static MUST_CHECK bool check_kernels(const struct checker *checker)
{
    const struct workload_kernels *kernels = &checker->workload->kernels;
    TRY(check_limit(checker, kernels->count, WORKLOAD_MOST_NAMES, "kernels"));

    for (size_t i = 0; i < kernels->count; i++) {
        const struct workload_kernel *kernel = &kernels->items[i];
        TRY(check_name(checker, kernel->name));
        if (find_kernel(checker->workload, kernel->name) != i)
            return REFUSE(checker, "'%s' is given twice", kernel->name);
        if (!check_kernel(checker, kernel))
            return FAIL_IN(checker->error, "%s", kernel->name);
    }
    return true;
}

/* The field that says what the step does, or NULL. */
static const struct field *own_field(const struct workload_step *step)
{
    const struct field *fields = workload_step_shape.fields;
    for (const struct field *field = fields; field < fields + STEP_KIND_COUNT; field++)
        if (!field_is_empty(field, field_value(field, step)))
            return field;
    return NULL;
}

bool workload_step_does_something(const struct workload_step *step)
{
    return own_field(step) != NULL;
}

static MUST_CHECK bool find_kind(const struct checker *checker, struct workload_step *step)
{
    const struct field *own = own_field(step);
    if (!own)
        return REFUSE(checker,
                      "it does nothing; a step has one of launch, write, read, copy, fill, "
                      "map, unmap, marker, barrier, flush, finish, wait, new, query, host, "
                      "sleep and repeat, with a value other than 0 or false");

    step->kind = (enum step_kind)(own - workload_step_shape.fields);
    FOR_EACH_FIELD (field, &workload_step_shape) {
        const bool belongs = field == own || string_equal(field->name, "thread") ||
                             string_list_has(kinds[step->kind].keys, ',', field->name);
        if (!belongs && !field_is_empty(field, field_value(field, step)))
            return REFUSE(checker, "'%s' does not go with '%s'", field->name, own->name);
    }
    return true;
}

static MUST_CHECK bool resolve_buffer(const struct checker *checker, const char *name,
                                      size_t *position)
{
    *position = workload_find_buffer(checker->workload, name);
    if (*position == SIZE_MAX)
        return REFUSE(checker, "there is no buffer '%.100s' in \"buffers\"", name);
    return true;
}

static MUST_CHECK bool resolve_event(const struct checker *checker, const char *name,
                                     size_t *position)
{
    TRY(check_name(checker, name));
    *position = strings_intern(checker->arena, &checker->workload->events, name);
    return check_limit(checker, checker->workload->events.count, WORKLOAD_MOST_NAMES, "events");
}

static MUST_CHECK bool resolve_names(const struct checker *checker, struct workload_step *step)
{
    const enum subject subject = kinds[step->kind].subject;
    const char *const *name = field_value(&workload_step_shape.fields[step->kind], step);
    if (subject == A_BUFFER)
        TRY(resolve_buffer(checker, *name, &step->target));
    if (subject == AN_EVENT)
        TRY(resolve_event(checker, *name, &step->target));
    if (subject == A_KERNEL)
        step->target = find_kernel(checker->workload, *name);
    if (subject == A_KERNEL && step->target == SIZE_MAX)
        return REFUSE(checker, "there is no kernel '%.100s' in \"kernels\"", *name);

    if (step->event)
        TRY(resolve_event(checker, step->event, &step->own_event));
    TRY(check_limit(checker, step->after.count, WORKLOAD_MOST_AWAITED, "events in \"after\""));

    step->awaited = (struct positions){0};
    FOR_EACH (const char *, event, &step->after) {
        size_t position = 0;
        TRY(resolve_event(checker, *event, &position));
        LIST_PUSH(checker->arena, &step->awaited, position);
    }
    return true;
}

static MUST_CHECK bool check_grid(const struct checker *checker, const struct workload_step *step)
{
    const struct numbers *global = &step->global;
    const struct numbers *local = &step->local;
    if (global->count > 3 || (local->count > 0 && local->count != global->count))
        return REFUSE(checker, "global has one to three numbers, and local as many or none");

    double items = 1;
    for (size_t i = 0; i < global->count; i++) {
        const double size = global->items[i];
        const double group = local->count > 0 ? local->items[i] : 1;
        if (!(size >= 1 && size == floor(size) && group >= 1 && group == floor(group)))
            return REFUSE(checker, "global and local are whole numbers from 1");
        if (fmod(size, group) != 0)
            return REFUSE(checker, "global (%s) must be a multiple of local (%s)",
                          number_exact(size).text, number_exact(group).text);
        items *= size;
    }

    if (items >= 0x1p32)
        return REFUSE(checker, "the grid is over the limit of 4294967295 work-items");
    return true;
}

static MUST_CHECK bool check_arguments(const struct checker *checker,
                                       const struct workload_arguments *arguments)
{
    struct strings names = {0};
    FOR_EACH (const struct workload_argument, argument, arguments) {
        TRY(check_name(checker, argument->name));
        if (strings_has(&names, argument->name))
            return REFUSE(checker, "the argument '%s' is given twice", argument->name);
        LIST_PUSH(checker->arena, &names, argument->name);
    }
    return true;
}

static MUST_CHECK bool check_launch(const struct checker *checker, const struct workload_step *step)
{
    const bool is_from_file = checker->workload->kernels.items[step->target].file != NULL;
    if (is_from_file && (step->delay || step->uses.count > 0))
        return REFUSE(checker, "a kernel from a file takes \"arguments\", and no delay or uses");
    if (is_from_file && step->global.count == 0)
        return REFUSE(checker, "a kernel from a file needs \"global\", as in [4096]");
    if (!is_from_file && (step->arguments.count > 0 || step->global.count > 1))
        return REFUSE(checker, "the delay kernel has one dimension, and no \"arguments\"");

    TRY(check_limit(checker, step->arguments.count + step->uses.count, WORKLOAD_MOST_ARGUMENTS,
                    "arguments"));
    TRY(check_arguments(checker, &step->arguments));
    FOR_EACH (const char *, name, &step->uses)
        TRY(resolve_buffer(checker, *name, &(size_t){0}));
    TRY(check_delay(checker, step->delay));
    return check_grid(checker, step);
}

static MUST_CHECK bool check_room(const struct checker *checker, const struct workload_step *step,
                                  size_t position)
{
    const struct workload_buffer *buffer = &checker->workload->buffers.items[position];
    const size_t bytes = workload_step_bytes(checker->workload, step);
    if (bytes > buffer->bytes)
        return REFUSE(checker, "%zu bytes are more than the %zu of the buffer '%s'", bytes,
                      buffer->bytes, buffer->name);
    return true;
}

static MUST_CHECK bool check_values(const struct checker *checker, struct workload_step *step)
{
    TRY(check_limit(checker, step->queue + 1, WORKLOAD_MOST_QUEUES, "queues"));
    TRY(check_limit(checker, step->thread + 1, WORKLOAD_MOST_THREADS, "threads"));
    if (step->kind == STEP_LAUNCH)
        return check_launch(checker, step);
    if (step->every && step->by != BY_POLLING)
        return REFUSE(checker, "'every' goes only with \"by\": \"polling\"");
    if (step->query > UINT32_MAX)
        return REFUSE(checker, "a query is the number of a cl_device_info");
    if (step->kind == STEP_REPEAT && step->steps.count == 0)
        return REFUSE(checker, "'repeat' needs \"steps\"");

    if (step->kind == STEP_COPY) {
        if (!step->to || string_equal(step->to, step->copy))
            return REFUSE(checker, "a copy needs another buffer in \"to\"");
        TRY(resolve_buffer(checker, step->to, &step->destination));
        TRY(check_room(checker, step, step->destination));
    }
    return kinds[step->kind].subject != A_BUFFER || check_room(checker, step, step->target);
}

static MUST_CHECK bool check_step(const struct checker *checker, struct workload_step *step,
                                  size_t depth)
{
    struct workload *workload = checker->workload;
    TRY(check_limit(checker, workload->written.count + 1, WORKLOAD_MOST_STEPS, "steps"));
    TRY(check_limit(checker, depth, WORKLOAD_MOST_NESTING, "groups within each other"));
    if (depth > 0 && step->thread)
        return REFUSE(checker, "a step in a group is on the group's thread");

    TRY(find_kind(checker, step));
    TRY(resolve_names(checker, step));
    TRY(check_values(checker, step));

    step->number = workload->written.count;
    sequence_add(checker->arena, &workload->written, step);
    if (step->kind <= STEP_LAST_COMMAND)
        step->command_name =
            strings_intern(checker->arena, &workload->command_names,
                           string_or(step->launch, kinds[step->kind].command_name));
    if (step->queue >= workload->queue_count)
        workload->queue_count = step->queue + 1;
    if (step->thread >= workload->thread_count)
        workload->thread_count = step->thread + 1;
    return true;
}

static MUST_CHECK bool check_steps(const struct checker *checker, struct workload_steps *steps,
                                   const struct workload_step *group, size_t depth)
{
    for (size_t i = 0; i < steps->count; i++) {
        struct workload_step *step = &steps->items[i];
        step->place = arena_format(checker->arena, "%s%ssteps[%zu]", group ? group->place : "",
                                   group ? "." : "", i);
        step->on_thread = group ? group->on_thread : step->thread;
        if (!check_step(checker, step, depth))
            return FAIL_IN(checker->error, "%s", step->place);
        TRY(check_steps(checker, &step->steps, step, depth + 1));
    }
    return true;
}

bool workload_check(struct arena *arena, struct workload *workload, struct error *error)
{
    const struct checker checker = {arena, workload, error};
    if (!string_equal(workload->format, WORKLOAD_FORMAT) ||
        workload->format_version != WORKLOAD_FORMAT_VERSION)
        return REFUSE(&checker, "this cllatency reads \"format\": \"%s\" of \"format_version\": %d",
                      WORKLOAD_FORMAT, WORKLOAD_FORMAT_VERSION);

    workload->written = (struct step_sequence){0};
    workload->events = workload->command_names = (struct strings){0};
    workload->queue_count = workload->thread_count = 1;

    TRY(check_limit(&checker, workload->queues.count, WORKLOAD_MOST_QUEUES, "queues"));
    if (!check_buffers(&checker))
        return FAIL_IN(error, "buffers");
    if (!check_kernels(&checker))
        return FAIL_IN(error, "kernels");

    TRY(check_steps(&checker, &workload->steps, NULL, 0));
    TRY(arena_check(arena, error));
    return workload_check_iteration(arena, workload, error);
}
