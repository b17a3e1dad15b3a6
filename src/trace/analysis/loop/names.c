/* Makes a step of each slot, with the kernels, buffers, queues and events that it names. */
#include "trace/analysis/loop/loop.h"

#include <math.h>

#include "base/number.h"
#include "trace/analysis/builder.h"

/* Names are used again in turn, which keeps a long iteration within the limits. */
enum { EVENT_NAMES = 200, MOST_MAPS = 64, NEW_BUFFERS_OF_A_SIZE = 4 };

/* A poll that follows sooner than this has not slept. */
#define SHORTEST_SLEEP_NS (20 * NS_PER_US)

void loop_note(struct arena *arena, struct loop *loop, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)strings_intern(arena, &loop->frame.notes, arena_vformat(arena, format, arguments));
    va_end(arguments);
}

#define NOTE(naming, ...) loop_note((naming)->arena, (naming)->loop, __VA_ARGS__)

static size_t name_queue(struct naming *naming, uint16_t number)
{
    struct workload_queues *queues = &naming->loop->frame.queues;
    for (size_t i = 0; i < queues->count; i++)
        if (naming->queues[i] == number)
            return i;
    if (queues->count == WORKLOAD_MOST_QUEUES) {
        NOTE(naming, "Queues past the %dth are played as the first.", WORKLOAD_MOST_QUEUES);
        return 0;
    }

    const struct traced_queue queue = timeline_queue(naming->loop->timeline, number);
    const size_t position = queues->count;
    naming->queues[position] = number;
    LIST_PUSH(naming->arena, queues,
              ((struct workload_queue){queue.is_out_of_order, queue.asks_for_profiling}));
    return position;
}

/* A trace does not tell buffers apart, so there is one for each purpose and power of two. */
static const char *name_buffer(struct naming *naming, const char *purpose, size_t bytes)
{
    size_t size = 1;
    while (size < bytes)
        size *= 2;

    struct workload *frame = &naming->loop->frame;
    const char *name = arena_format(naming->arena, "%s_%zu", purpose, size);
    const size_t known = workload_find_buffer(frame, name);
    if (known == SIZE_MAX)
        LIST_PUSH(naming->arena, &frame->buffers, ((struct workload_buffer){name, bytes}));
    else if (frame->buffers.items[known].bytes < bytes)
        frame->buffers.items[known].bytes = bytes;
    return name;
}

static size_t bytes_of(struct naming *naming, const struct slot *slot)
{
    if (slot->amount > WORKLOAD_MOST_BUFFER_BYTES)
        NOTE(naming, "Buffers and transfers are cut to 1 GiB.");
    return (size_t)fmin(fmax(round(slot->amount), 1), WORKLOAD_MOST_BUFFER_BYTES);
}

static const char *name_kernel(struct naming *naming, const struct timed_command *timed)
{
    struct workload_kernels *kernels = &naming->loop->frame.kernels;
    const struct traced_name *traced =
        &timed->timeline->stream->names.items[timed->command->row.name];
    const char *name = arena_copy(naming->arena, name_in_id(naming->arena, traced->text));
    FOR_EACH (const struct workload_kernel, kernel, kernels)
        if (string_equal(kernel->name, name))
            return name;
    if (kernels->count == WORKLOAD_MOST_NAMES) {
        NOTE(naming, "Kernels past the %dth have the name of the first.", WORKLOAD_MOST_NAMES);
        return kernels->items[0].name;
    }

    const size_t all = at_most(traced->arguments, WORKLOAD_MOST_ARGUMENTS);
    const size_t buffers = at_most(traced->buffer_arguments, all);
    LIST_PUSH(naming->arena, kernels,
              ((struct workload_kernel){name, .buffers = buffers, .scalars = all - buffers}));
    return name;
}

/* A light trace has few stamps, so a slot without any gets the usual run of its kernel. */
static void name_launch(struct naming *naming, struct slot *slot)
{
    const struct timed_command *timed = slot->first.call.command;
    const double usual_ns =
        account_type(naming->account, timed)->ns_per_size * fmax((double)timed->command->size, 1);
    const double run_ns = slot->amounts > 0 ? slot->amount : usual_ns;
    if (isnan(run_ns))
        NOTE(naming, "Kernels without usable stamps are played as taking no time.");
    if (run_ns > WORKLOAD_LONGEST_DELAY_NS)
        NOTE(naming, "Kernels are cut to %s.", number_duration(WORKLOAD_LONGEST_DELAY_NS).text);
    if (timed->kind != COMMAND_KERNEL)
        NOTE(naming, "%s is played as a kernel of its duration.", timeline_name(timed));

    slot->made.step.launch = name_kernel(naming, timed);
    slot->made.step.delay =
        (size_t)fmin(fmax(round(run_ns - naming->empty_run_ns), 0), WORKLOAD_LONGEST_DELAY_NS);
}

static void name_transfer(struct naming *naming, struct slot *slot, const char *fresh)
{
    struct workload_step *step = &slot->made.step;
    const struct timed_command *timed = slot->first.call.command;
    const enum step_kind kind = slot->first.kind;
    const char *purpose = arena_format(naming->arena, "queue%zu", step->queue);
    step->bytes = bytes_of(naming, slot);

    const struct workload *frame = &naming->loop->frame;
    const size_t position = workload_find_buffer(frame, fresh);
    const bool fits = position != SIZE_MAX && frame->buffers.items[position].bytes >= step->bytes;
    const char *buffer = fits ? fresh : name_buffer(naming, purpose, step->bytes);

    if (kind == STEP_FILL) {
        step->fill = buffer;
    } else if (kind == STEP_COPY) {
        step->to = buffer;
        step->copy =
            name_buffer(naming, arena_format(naming->arena, "%s_source", purpose), step->bytes);
    } else {
        *(kind == STEP_WRITE ? &step->write : &step->read) = buffer;
        step->blocking = timed->command->blocking;
        step->memory = timed->command->is_pinned ? MEMORY_PINNED : MEMORY_PAGEABLE;
    }

    if (kind == STEP_MAP)
        NOTE(naming, "Maps are played as reads, since their unmaps do not match them.");
    else if (!string_ends_with(timeline_name(timed), "-buffer"))
        NOTE(naming, "%s is played on a plain buffer.", timeline_name(timed));
}

/* A trace does not say which mapping an unmap ends, so they are paired in their order. Unmaps that
 * come first end the last mappings of the iteration before. */
static void name_mappings(struct naming *naming, const struct slots *slots)
{
    size_t maps = 0;
    size_t unmaps = 0;
    size_t lead = 0;
    const char *names[MOST_MAPS];
    FOR_EACH (const struct slot, slot, slots) {
        maps += slot->first.kind == STEP_MAP;
        unmaps += slot->first.kind == STEP_UNMAP;
        if (unmaps > maps + lead)
            lead++;
    }
    if (maps != unmaps || maps == 0 || maps > MOST_MAPS)
        return;

    size_t next = 0;
    FOR_EACH (struct slot, slot, slots) {
        struct workload_step *step = &slot->made.step;
        if (slot->first.kind == STEP_MAP) {
            step->bytes = bytes_of(naming, slot);
            step->blocking = slot->first.call.command->command->blocking;
            step->map =
                name_buffer(naming, arena_format(naming->arena, "map%zu", next), step->bytes);
            names[next++] = step->map;
        }
    }

    next = maps - lead;
    FOR_EACH (struct slot, slot, slots)
        if (slot->first.kind == STEP_UNMAP)
            slot->made.step.unmap = names[next++ % maps];
}

static void name_events(struct naming *naming, const struct slots *slots)
{
    size_t count = 0;
    FOR_EACH (struct slot, slot, slots) {
        struct workload_step *step = &slot->made.step;
        for (size_t i = 0; i < COUNT_OF(slot->awaited); i++) {
            if (slot->first.awaited[i] && !slot->awaited[i])
                NOTE(naming, "Waits for commands of another thread, or from before the previous "
                             "iteration, are left out.");
            if (!slot->awaited[i])
                continue;

            const char **event = &slots->items[slot->awaited[i] - 1].made.step.event;
            if (!*event)
                *event = arena_format(naming->arena, "event%zu", count++ % EVENT_NAMES);
            if (slot->first.kind == STEP_WAIT)
                step->wait = *event;
            else
                LIST_PUSH(naming->arena, &step->after, *event);
        }
    }

    /* Even an event that nobody waits for costs the driver time. */
    FOR_EACH (struct slot, slot, slots) {
        const struct step *call = &slot->first.call;
        const bool gives_event =
            call->command ? call->command->command->gives_event
                          : call->call->kind == CALL_MARKER && call->call->marker.gives_event;
        if (gives_event && !slot->made.step.event)
            slot->made.step.event = "unused";
    }
}

static void name_call(struct naming *naming, struct slot *slot, size_t position)
{
    struct workload_step *step = &slot->made.step;
    const enum step_kind kind = slot->first.kind;
    step->marker = kind == STEP_MARKER;
    step->barrier = kind == STEP_BARRIER;
    step->flush = kind == STEP_FLUSH;
    step->finish = kind == STEP_FINISH;
    step->by = slot->first.by;
    step->host_ptr = slot->first.host_ptr;

    if (step->by == BY_POLLING && slot->amount >= SHORTEST_SLEEP_NS)
        step->every = (size_t)slot->amount;
    if (kind == STEP_NEW)
        step->new = name_buffer(
            naming, arena_format(naming->arena, "new%zu", position % NEW_BUFFERS_OF_A_SIZE),
            bytes_of(naming, slot));
    if (kind == STEP_HOST) {
        step->host = (size_t)slot->amount;
        NOTE(naming, "%s is played as a pause.", function_name(slot->first.call.function));
    }

    if (kind == STEP_QUERY) {
        const struct workload_step query = {.query = slot->first.call.call->question};
        *step = slot->amount < 1.5 ? query
                                   : (struct workload_step){.repeat = (size_t)round(slot->amount)};
        if (step->repeat)
            LIST_PUSH(naming->arena, &step->steps, query);
    }
}

/* A driver may allocate a buffer only when it is first used, so the next command uses it. That may
 * be the first launch of the next iteration. */
void slots_name(struct naming *naming, struct slots *slots)
{
    struct strings fresh = {0};
    struct workload_step *first_launch = NULL;
    size_t news = 0;
    name_mappings(naming, slots);

    FOR_EACH (struct slot, slot, slots) {
        struct workload_step *step = &slot->made.step;
        const enum step_kind kind = slot->first.kind;
        if (kind <= STEP_FINISH)
            step->queue = name_queue(naming, slot->first.queue);

        if (kind == STEP_LAUNCH) {
            name_launch(naming, slot);
            step->uses = fresh;
            fresh = (struct strings){0};
            first_launch = first_launch ? first_launch : step;
        } else if (kind > STEP_LAST_COMMAND) {
            name_call(naming, slot, news);
        } else if (kind != STEP_UNMAP && !step->map) {
            name_transfer(naming, slot, fresh.count > 0 ? fresh.items[fresh.count - 1] : NULL);
        }

        news += kind == STEP_NEW;
        if (step->new &&fresh.count < NEW_BUFFERS_OF_A_SIZE)
            (void)strings_intern(naming->arena, &fresh, step->new);
    }

    FOR_EACH (const char *, name, &fresh)
        if (first_launch)
            (void)strings_intern(naming->arena, &first_launch->uses, *name);
    name_events(naming, slots);
}
