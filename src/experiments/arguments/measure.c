/* Times kernels that do nothing, with more and more arguments. */
#include "experiments/measure.h"

enum { MOST_BUFFERS = 128, BUFFERS_SET_EACH_TIME = 16, MOST_VARIANTS = 2 * MAX_LIST_ITEMS + 2 };

struct variant {
    cl_command_queue queue;
    const cl_mem *buffers;
    struct kernel kernels[2]; /* The second only where two take turns. */
    size_t launches;
};

struct arguments {
    cl_command_queue queue;
    const char *source;
    cl_mem buffers[MOST_BUFFERS];
    struct variant variants[MOST_VARIANTS];
    struct operation operations[MOST_VARIANTS];
    size_t count;
};

/* Only a second work-item would touch the arguments. There is none, but the compiler cannot know
 * that, and so must keep them. */
static void write_buffers_kernel(struct text *source, const char *name, size_t count)
{
    text_format(source, "kernel void %s_%zu(", name, count);
    for (size_t i = 0; i < count; i++)
        text_format(source, "%sglobal uint *b%zu", i ? ", " : "", i);

    text_add(source, ") { if (get_global_id(0)) {");
    for (size_t i = 0; i < count; i++)
        text_format(source, " *b%zu = %u;", i, (unsigned)name[0]);
    text_add(source, " } }\n");
}

static void write_bytes_kernel(struct text *source, size_t bytes)
{
    const size_t words = (bytes - POINTER_BYTES) / sizeof(cl_uint);
    text_format(source, "struct value_%zu { uint words[%zu]; };\n", bytes, words);
    text_format(source, "kernel void bytes_%zu(global uint *b, struct value_%zu v)", bytes, bytes);
    text_format(source, " { if (get_global_id(0)) *b = v.words[0] + v.words[%zu]; }\n", words - 1);
}

/* All kernels go into one program, since a build takes longer than the whole experiment. */
static const char *write_source(struct arena *arena, const struct number_set *counts,
                                const struct number_set *sizes)
{
    struct text source = {0};
    for (size_t i = 0; i < counts->count; i++)
        write_buffers_kernel(&source, "buffers", (size_t)counts->items[i]);
    for (size_t i = 0; i < sizes->count; i++)
        write_bytes_kernel(&source, (size_t)sizes->items[i]);

    write_buffers_kernel(&source, "reset", BUFFERS_SET_EACH_TIME);
    write_buffers_kernel(&source, "first", 1);
    write_buffers_kernel(&source, "second", 1);
    return text_move_to_arena(&source, arena);
}

static MUST_CHECK bool set_buffers(struct bench *bench, const struct kernel *kernel,
                                   const cl_mem *buffers, size_t count)
{
    for (cl_uint i = 0; i < count; i++)
        TRY(CL_CALL(bench->error, clSetKernelArg, kernel->handle, i, sizeof(cl_mem), &buffers[i]));
    return true;
}

static MUST_CHECK bool launch(struct bench *bench, void *subject)
{
    const struct variant *variant = subject;
    TRY(kernel_enqueue(bench, variant->queue, &variant->kernels[0], NULL));
    return queue_finish(bench, variant->queue);
}

/* Each argument changes, so that no driver can skip it. */
static MUST_CHECK bool set_and_launch(struct bench *bench, void *subject)
{
    struct variant *variant = subject;
    const cl_mem *buffers = variant->buffers + variant->launches++ % 2;
    TRY(set_buffers(bench, &variant->kernels[0], buffers, BUFFERS_SET_EACH_TIME));
    return launch(bench, variant);
}

static MUST_CHECK bool launch_in_turn(struct bench *bench, void *subject)
{
    struct variant *variant = subject;
    TRY(kernel_enqueue(bench, variant->queue, &variant->kernels[variant->launches++ % 2], NULL));
    return queue_finish(bench, variant->queue);
}

static MUST_CHECK bool add_variant(struct bench *bench, struct arguments *arguments,
                                   bool (*run)(struct bench *, void *), const char *name,
                                   struct variant **variant)
{
    *variant = &arguments->variants[arguments->count];
    **variant = (struct variant){arguments->queue, arguments->buffers};

    struct operation *operation = &arguments->operations[arguments->count++];
    *operation = (struct operation){run, *variant};
    return open_result(bench, &operation->out, count_of(bench, "arguments.samples"), "arguments.%s",
                       name);
}

static MUST_CHECK bool create(struct bench *bench, const struct arguments *arguments,
                              const char *name, size_t buffer_count, struct kernel *kernel)
{
    TRY(kernel_create(bench, name, arguments->source, "", kernel));
    return set_buffers(bench, kernel, arguments->buffers, buffer_count);
}

static MUST_CHECK bool add_buffers(struct bench *bench, struct arguments *arguments, size_t count)
{
    const char *name = arena_format(bench->arena, "buffers_%zu", count);
    struct variant *variant;
    TRY(add_variant(bench, arguments, launch, name, &variant));
    return create(bench, arguments, name, count, variant->kernels);
}

static MUST_CHECK bool add_bytes(struct bench *bench, struct arguments *arguments, size_t bytes)
{
    const char *name = arena_format(bench->arena, "bytes_%zu", bytes);
    const void *value = arena_alloc(bench->arena, bytes, 1);
    struct variant *variant;
    TRY(add_variant(bench, arguments, launch, name, &variant));
    TRY(create(bench, arguments, name, 1, variant->kernels));
    return CL_CALL(bench->error, clSetKernelArg, variant->kernels[0].handle, 1,
                   bytes - POINTER_BYTES, value);
}

static MUST_CHECK bool add_changing_variants(struct bench *bench, struct arguments *arguments)
{
    struct variant *variant;
    TRY(add_variant(bench, arguments, set_and_launch, "set_each_time", &variant));
    TRY(create(bench, arguments, "reset_16", 0, variant->kernels));

    TRY(add_variant(bench, arguments, launch_in_turn, "two_kernels", &variant));
    TRY(create(bench, arguments, "first_1", 1, &variant->kernels[0]));
    return create(bench, arguments, "second_1", 1, &variant->kernels[1]);
}

static MUST_CHECK bool measure(struct bench *bench)
{
    const struct number_set counts = supported_points(bench, "arguments.buffers");
    const struct number_set sizes = supported_points(bench, "arguments.bytes");

    struct arguments arguments = {.source = write_source(bench->arena, &counts, &sizes)};
    TRY(bench_step(bench, "creating buffers"));
    TRY(bench_queue(bench, PLAIN_QUEUE, &arguments.queue));
    for (size_t i = 0; i < MOST_BUFFERS; i++)
        TRY(bench_buffer(bench, sizeof(cl_uint), &(cl_uint){0}, &arguments.buffers[i]));

    TRY(bench_step(bench, "building the kernels"));
    for (size_t i = 0; i < counts.count; i++)
        TRY(add_buffers(bench, &arguments, (size_t)counts.items[i]));
    for (size_t i = 0; i < sizes.count; i++)
        TRY(add_bytes(bench, &arguments, (size_t)sizes.items[i]));
    TRY(add_changing_variants(bench, &arguments));

    TRY(bench_step(bench, "timing launches"));
    return operations_time(bench, arguments.operations, arguments.count,
                           count_of(bench, "arguments.samples"));
}

const struct experiment_method arguments_method = {measure};
