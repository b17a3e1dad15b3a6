/* Writes each step of a workload as the statement that makes its call. */
#include "workload/c/writer.h"

static const char *sizes_of(struct arena *arena, const struct numbers *sizes)
{
    struct strings items = {0};
    FOR_EACH (const double, size, sizes)
        LIST_PUSH(arena, &items, arena_copy(arena, number_exact(*size).text));
    return arena_format(arena, "(size_t[]){%s}", string_or(strings_join(arena, &items, ", "), "1"));
}

/* The last three arguments of an enqueue call. */
static const char *events_of(const struct writer *writer, const struct workload_step *step)
{
    struct arena *arena = writer->arena;
    struct strings names = {0};
    FOR_EACH (const size_t, event, &step->awaited)
        LIST_PUSH(arena, &names, c_variable(writer, "event", *event, step->on_thread));

    const char *list = arena_format(arena, "(cl_event[]){%s}", strings_join(arena, &names, ", "));
    return arena_format(arena, "%zu, %s, %s", names.count, names.count > 0 ? list : "NULL",
                        step->event ? "&event" : "NULL");
}

static bool is_renewed(const struct workload *workload, size_t buffer)
{
    FOR_EACH (const struct workload_step *, step, &workload->written)
        if ((*step)->kind == STEP_NEW && (*step)->target == buffer)
            return true;
    return false;
}

void c_bind_buffers(const struct writer *writer, const struct workload_step *step, bool all)
{
    const struct workload *workload = writer->workload;
    for (size_t i = 0; i < step->uses.count + step->arguments.count; i++) {
        const bool is_used = i < step->uses.count;
        const size_t buffer = workload_find_buffer(
            workload, is_used ? step->uses.items[i] : step->arguments.items[i].value);
        if (buffer == SIZE_MAX || !(all || is_renewed(workload, buffer)))
            continue;

        const char *index =
            is_used ? arena_format(writer->arena, "%zu", DELAY_ARGUMENTS + i)
                    : arena_format(writer->arena, "arguments%zu[%zu].index", step->number, i);
        c_line(writer, "CHECK(clSetKernelArg(%s, %s, sizeof(cl_mem), &%s));",
               c_kernel(writer, step), index,
               c_variable(writer, "buffer", buffer, step->on_thread));
    }
}

static void enqueue(const struct writer *writer, const struct workload_step *step,
                    const char *function, const char *arguments)
{
    c_line(writer, "CHECK(%s(queue[%zu], %s%s));", function, step->queue, arguments,
           events_of(writer, step));
}

static void add_launch(const struct writer *writer, const struct workload_step *step)
{
    struct arena *arena = writer->arena;
    const bool has_local = step->local.count > 0 || step->global.count == 0;
    c_bind_buffers(writer, step, false);
    enqueue(writer, step, "clEnqueueNDRangeKernel",
            arena_format(arena, "%s, %zu, NULL, %s, %s, ", c_kernel(writer, step),
                         step->global.count + (step->global.count == 0),
                         sizes_of(arena, &step->global),
                         has_local ? sizes_of(arena, &step->local) : "NULL"));
}

static void add_buffer_command(const struct writer *writer, const struct workload_step *step)
{
    struct arena *arena = writer->arena;
    const char *buffer = c_variable(writer, "buffer", step->target, step->on_thread);
    const char *mapping = c_variable(writer, "mapping", step->target, step->on_thread);
    const char *blocking = step->blocking ? "CL_TRUE" : "CL_FALSE";
    const size_t bytes = workload_step_bytes(writer->workload, step);

    if (step->kind == STEP_WRITE || step->kind == STEP_READ) {
        enqueue(writer, step, step->write ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer",
                arena_format(arena, "%s, %s, 0, %zu, %s, ", buffer, blocking, bytes,
                             step->memory == MEMORY_PINNED ? "pinned" : "pageable"));
    } else if (step->kind == STEP_COPY) {
        enqueue(writer, step, "clEnqueueCopyBuffer",
                arena_format(arena, "%s, %s, 0, 0, %zu, ", buffer,
                             c_variable(writer, "buffer", step->destination, step->on_thread),
                             bytes));
    } else if (step->kind == STEP_FILL) {
        enqueue(writer, step, "clEnqueueFillBuffer",
                arena_format(arena, "%s, &(cl_uint){0}, %d, 0, %zu, ", buffer,
                             bytes % 4 == 0 ? 4 : 1, bytes));
    } else if (step->kind == STEP_MAP) {
        c_line(
            writer,
            "%s = clEnqueueMapBuffer(queue[%zu], %s, %s, CL_MAP_READ | CL_MAP_WRITE, 0, %zu, %s, "
            "&status);",
            mapping, step->queue, buffer, blocking, bytes, events_of(writer, step));
        c_line(writer, "CHECK(status);");
    } else {
        enqueue(writer, step, "clEnqueueUnmapMemObject",
                arena_format(arena, "%s, %s, ", buffer, mapping));
    }
}

static void add_command(const struct writer *writer, const struct workload_step *step)
{
    if (step->kind == STEP_LAUNCH)
        add_launch(writer, step);
    else if (step->kind <= STEP_LAST_COMMAND)
        add_buffer_command(writer, step);
    else
        enqueue(writer, step,
                step->marker ? "clEnqueueMarkerWithWaitList" : "clEnqueueBarrierWithWaitList", "");

    if (step->event)
        c_line(writer, "replace_event(&%s, event);",
               c_variable(writer, "event", step->own_event, step->on_thread));
}

static void add_wait(const struct writer *writer, const struct workload_step *step)
{
    const char *event = c_variable(writer, "event", step->target, step->on_thread);
    if (step->by == BY_EVENT)
        c_line(writer, "CHECK(clWaitForEvents(1, &%s));", event);
    else if (step->by == BY_POLLING)
        c_line(writer, "poll_event(%s, %zu);", event, step->every);
    else
        c_line(writer, "await_callback(%s);", event);
}

static void add_new(const struct writer *writer, const struct workload_step *step)
{
    static const char *const flags[] = {"CL_MEM_READ_WRITE", "CL_MEM_USE_HOST_PTR",
                                        "CL_MEM_ALLOC_HOST_PTR", "CL_MEM_COPY_HOST_PTR"};
    c_line(writer, "replace_buffer(&%s, %s, %zu, %s);",
           c_variable(writer, "buffer", step->target, step->on_thread), flags[step->host_ptr],
           workload_step_bytes(writer->workload, step),
           host_ptr_is_given(step->host_ptr) ? "pageable" : "NULL");
}

/* A group, or an unmapping, for which the first iteration may have no mapping. */
static void add_block(struct writer *writer, const struct workload_step *step)
{
    const size_t depth = writer->depth;
    if (step->kind == STEP_REPEAT)
        c_line(writer, "for (int i%zu = 0; i%zu < %zu; i%zu++) {", depth, depth, step->repeat,
               depth);
    else
        c_line(writer, "if (%s) {", c_variable(writer, "mapping", step->target, step->on_thread));

    writer->depth++;
    if (step->kind == STEP_UNMAP)
        add_command(writer, step);
    FOR_EACH (const struct workload_step, inner, &step->steps)
        c_add_step(writer, inner);
    writer->depth--;
    c_line(writer, "}");
}

void c_add_step(struct writer *writer, const struct workload_step *step)
{
    if (step->kind == STEP_REPEAT || step->kind == STEP_UNMAP)
        add_block(writer, step);
    else if (step->kind <= STEP_BARRIER)
        add_command(writer, step);
    else if (step->kind == STEP_FLUSH || step->kind == STEP_FINISH)
        c_line(writer, "CHECK(%s(queue[%zu]));", step->flush ? "clFlush" : "clFinish", step->queue);
    else if (step->kind == STEP_WAIT)
        add_wait(writer, step);
    else if (step->kind == STEP_NEW)
        add_new(writer, step);
    else if (step->kind == STEP_QUERY)
        c_line(writer, "CHECK(clGetDeviceInfo(device, 0x%zX, sizeof answer, answer, NULL));",
               step->query);
    else
        c_line(writer, "%s(%zu);", step->host ? "work" : "sleep_ns", step->host + step->sleep);
}
