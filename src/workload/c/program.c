/* Writes a workload as a C program. Its helpers are the parts of parts.c.in, of which it takes
 * those that it needs. The set-up and a loop for each thread follow. */
#include "workload/c/writer.h"

#include <string.h>

#include "base/utf8.h"
#include "workload/program_parts.h"

static const char *part(struct arena *arena, const char *name)
{
    const char *marker = arena_format(arena, "//# %s\n", name);
    const char *begin = strstr(program_parts, marker) + strlen(marker);
    const char *end = strstr(begin, "//# ");
    return arena_format(arena, "%.*s", end ? (int)(end - begin) : 0, begin);
}

static void add_part_if(const struct writer *writer, bool is_needed, const char *name)
{
    if (is_needed)
        text_add(writer->out, part(writer->arena, name));
}

static double product(const struct numbers *sizes)
{
    double all = sizes->count > 0;
    FOR_EACH (const double, size, sizes)
        all *= *size;
    return all;
}

/* What the steps of one thread, or of all, have among them. */
struct needs {
    bool kinds[STEP_KIND_COUNT];
    bool waits[BY_CALLBACK + 1];
    bool queues[WORKLOAD_MOST_QUEUES];
    bool buffers[WORKLOAD_MOST_NAMES];
    bool mappings[WORKLOAD_MOST_NAMES];
    bool kernels[WORKLOAD_MOST_NAMES];
    bool gives_events;
    bool has_delays;
    bool has_files;
};

#define ALL_THREADS SIZE_MAX

static void need_named_buffer(const struct workload *workload, const char *name,
                              struct needs *needs)
{
    const size_t buffer = workload_find_buffer(workload, name);
    if (buffer != SIZE_MAX)
        needs->buffers[buffer] = true;
}

static struct needs needs_of(const struct writer *writer, size_t thread)
{
    const struct workload *workload = writer->workload;
    struct needs needs = {0};
    FOR_EACH (const struct workload_step *, each, &workload->written) {
        const struct workload_step *step = *each;
        if (thread != ALL_THREADS && step->on_thread != thread)
            continue;

        needs.kinds[step->kind] = true;
        needs.waits[step->by] |= step->kind == STEP_WAIT;
        needs.queues[step->queue] |= step->kind <= STEP_BARRIER;
        needs.mappings[step->target] |= step->kind == STEP_MAP;
        needs.kernels[step->target] |= step->kind == STEP_LAUNCH;
        needs.gives_events |= step->event != NULL;
        needs.has_files |= c_is_from_file(writer, step);
        needs.has_delays |= step->kind == STEP_LAUNCH && !c_is_from_file(writer, step);

        if ((step->kind != STEP_LAUNCH && step->kind <= STEP_LAST_COMMAND) || step->new)
            needs.buffers[step->target] = true;
        need_named_buffer(workload, step->to, &needs);
        FOR_EACH (const char *, name, &step->uses)
            need_named_buffer(workload, *name, &needs);
        FOR_EACH (const struct workload_argument, argument, &step->arguments)
            need_named_buffer(workload, argument->value, &needs);
    }
    return needs;
}

static void add_loop(struct writer *writer, size_t thread)
{
    const struct workload *workload = writer->workload;
    const struct needs needs = needs_of(writer, thread);
    c_line(writer, "\nstatic void *loop%zu(void *iterations)\n{", thread);
    writer->depth = 1;
    if (needs.gives_events)
        c_line(writer, "cl_event event;");
    if (needs.kinds[STEP_MAP])
        c_line(writer, "cl_int status;");
    if (needs.kinds[STEP_QUERY])
        c_line(writer, "char answer[16384];");

    c_line(writer, "for (size_t i = 0; i < *(size_t *)iterations; i++) {");
    writer->depth = 2;
    FOR_EACH (const struct workload_step, step, &workload->steps)
        if (step->on_thread == thread)
            c_add_step(writer, step);
    writer->depth = 1;
    c_line(writer, "}");

    /* One queue may wait for another's event, so all are flushed before any is waited for. */
    for (int is_waiting = workload->queue_count == 1; is_waiting <= 1; is_waiting++)
        for (size_t queue = 0; queue < workload->queue_count; queue++)
            if (needs.queues[queue] && !workload->ends_idle)
                c_line(writer, "CHECK(%s(queue[%zu]));", is_waiting ? "clFinish" : "clFlush",
                       queue);
    c_line(writer, "return NULL;\n}");
    writer->depth = 0;
}

/* The program knows no units, so a size is given in bytes. */
static void declare_arguments(const struct writer *writer, const struct workload_step *step)
{
    struct arena *arena = writer->arena;
    c_line(writer, "static struct argument arguments%zu[] = {", step->number);
    FOR_EACH (const struct workload_argument, argument, &step->arguments) {
        const size_t buffer = workload_find_buffer(writer->workload, argument->value);
        const char *value = argument->value;
        double bytes = 0;
        if (!number_parse(value, &bytes) && number_parse_size(value, &bytes))
            value = arena_copy(arena, number_exact(bytes).text);

        c_line(writer, "    {\"%s\", %s, %s%s, 0},", argument->name, c_literal(arena, value),
               buffer == SIZE_MAX ? "" : "&",
               buffer == SIZE_MAX ? "NULL" : c_variable(writer, "buffer", buffer, step->on_thread));
    }
    c_line(writer, "    {NULL, NULL, NULL, 0},\n};");
}

static void declare_objects(const struct writer *writer, const struct needs *needs)
{
    const struct workload *workload = writer->workload;
    const size_t threads = workload->thread_count;
    text_add(writer->out, "\n");
    for (size_t i = 0; i < workload->buffers.count; i++) {
        if (needs->buffers[i])
            c_line(writer, "static cl_mem %s;", c_variable(writer, "buffer", i, threads));
        if (needs->mappings[i])
            c_line(writer, "static void *%s;", c_variable(writer, "mapping", i, threads));
    }
    for (size_t i = 0; i < workload->events.count; i++)
        c_line(writer, "static cl_event %s;", c_variable(writer, "event", i, threads));

    FOR_EACH (const struct workload_step *, step, &workload->written) {
        if ((*step)->kind == STEP_LAUNCH)
            c_line(writer, "static cl_kernel %s;", c_kernel(writer, *step));
        if (c_is_from_file(writer, *step))
            declare_arguments(writer, *step);
    }
}

static void set_up_launch(const struct writer *writer, const struct workload_step *step)
{
    struct arena *arena = writer->arena;
    const struct workload *workload = writer->workload;
    const char *kernel = c_kernel(writer, step);
    if (c_is_from_file(writer, step)) {
        c_line(writer, "%s = create_kernel(program%zu, %s);", kernel, step->target,
               c_literal(arena, workload->kernels.items[step->target].function));
        c_line(writer, "set_arguments(%s, arguments%zu, %s, %s);", kernel, step->number,
               number_exact(product(&step->global)).text, number_exact(product(&step->local)).text);
        return;
    }

    const struct extra_arguments extra = workload_extra_arguments(workload, step);
    c_line(writer, "%s = create_delay(\"%s\", %zu, %s, %zu, %zu);", kernel,
           workload_delay_name(arena, extra), step->queue,
           number_exact(workload_step_delay_ns(workload, step)).text, extra.buffers, extra.scalars);
    c_bind_buffers(writer, step, true);
}

static void set_up_thread(const struct writer *writer, size_t thread)
{
    const struct workload *workload = writer->workload;
    const struct needs needs = needs_of(writer, thread);
    for (size_t i = 0; i < workload->buffers.count; i++)
        if (needs.buffers[i])
            c_line(writer, "%s = zeroed_buffer(%zu);", c_variable(writer, "buffer", i, thread),
                   workload->buffers.items[i].bytes);
    for (size_t i = 0; i < workload->events.count; i++)
        c_line(writer, "%s = completed_event();", c_variable(writer, "event", i, thread));
}

static void add_set_up(struct writer *writer, const struct needs *needs)
{
    static const char *const properties[2][2] = {
        {"0", "CL_QUEUE_PROFILING_ENABLE"},
        {"CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE",
         "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE"}};
    struct arena *arena = writer->arena;
    const struct workload *workload = writer->workload;
    c_line(writer, "\nstatic void set_up(void)\n{");
    writer->depth = 1;
    FOR_EACH (const char *, note, &workload->notes)
        c_line(writer, "REQUIRE(puts(%s) >= 0);", c_literal(arena, utf8_clean(arena, *note)));

    for (size_t i = 0; i < workload->queue_count; i++) {
        const struct workload_queue queue = workload_queue_at(workload, i);
        c_line(writer, "queue[%zu] = create_queue(%s);", i,
               properties[queue.out_of_order][queue.profiling]);
    }
    for (enum step_memory memory = MEMORY_PAGEABLE; memory <= MEMORY_PINNED; memory++)
        if (workload_largest_transfer(workload, memory) > 0)
            c_line(writer, "allocate_%s(%zu);", memory == MEMORY_PINNED ? "pinned" : "pageable",
                   workload_largest_transfer(workload, memory));
    for (size_t thread = 0; thread < workload->thread_count; thread++)
        set_up_thread(writer, thread);

    if (needs->has_delays)
        c_line(writer, "calibrate_delay();");
    for (size_t i = 0; i < workload->kernels.count; i++) {
        const struct workload_kernel *kernel = &workload->kernels.items[i];
        if (kernel->file && needs->kernels[i])
            c_line(writer, "cl_program program%zu = build(source%zu, COUNT(source%zu), %s);", i, i,
                   i, c_literal(arena, workload_build_options(arena, kernel)));
    }
    FOR_EACH (const struct workload_step *, step, &workload->written)
        if ((*step)->kind == STEP_LAUNCH)
            set_up_launch(writer, *step);

    writer->depth = 0;
    c_line(writer, "}");
}

static void add_kernels(const struct writer *writer, const struct needs *needs)
{
    const struct workload *workload = writer->workload;
    add_part_if(writer, needs->kinds[STEP_LAUNCH], "kernels");
    for (size_t i = 0; i < workload->kernels.count; i++)
        if (workload->kernels.items[i].file && needs->kernels[i])
            c_add_source(writer, arena_format(writer->arena, "source%zu", i),
                         workload->kernels.items[i].source);
    add_part_if(writer, needs->has_files, "arguments");
    if (!needs->has_delays)
        return;

    struct text source = {0};
    text_add(&source, part(writer->arena, "delay source"));
    workload_add_delay_kernels(workload, &source);
    c_add_source(writer, "delay_source", text_move_to_arena(&source, writer->arena));
    add_part_if(writer, true, "delay");
}

void workload_write_c(struct arena *arena, const struct workload *workload, struct text *out)
{
    struct writer writer = {arena, workload, out};
    const struct needs needs = needs_of(&writer, ALL_THREADS);
    add_part_if(&writer, true, "head");
    add_kernels(&writer, &needs);
    add_part_if(&writer, workload_largest_transfer(workload, MEMORY_PAGEABLE) > 0, "pageable");
    add_part_if(&writer, workload_largest_transfer(workload, MEMORY_PINNED) > 0, "pinned");
    add_part_if(&writer, needs.gives_events, "events");
    add_part_if(&writer, needs.kinds[STEP_NEW], "new");
    add_part_if(&writer, needs.kinds[STEP_HOST], "host");
    add_part_if(&writer, needs.kinds[STEP_SLEEP] || needs.waits[BY_POLLING], "sleep");
    add_part_if(&writer, needs.waits[BY_POLLING], "polling");
    add_part_if(&writer, needs.waits[BY_CALLBACK], "callback");

    declare_objects(&writer, &needs);
    add_set_up(&writer, &needs);

    struct strings loops = {0};
    for (size_t thread = 0; thread < workload->thread_count; thread++) {
        add_loop(&writer, thread);
        LIST_PUSH(arena, &loops, arena_format(arena, "loop%zu", thread));
    }

    c_line(&writer, "\nstatic void *(*const loops[])(void *) = {%s};",
           strings_join(arena, &loops, ", "));
    c_line(&writer, "enum { ITERATIONS_IN_A_SAMPLE = %zu };", workload_batch(workload));
    add_part_if(&writer, true, "main");
}
