/* A launch and a small read, beside more and more objects that have no part in them. */
#include "experiments/objects/measure_live.h"

#include <stdlib.h>
#include <string.h>

#include "base/string.h"
#include "device/kernel.h"
#include "experiments/measure_operation.h"
#include "experiments/objects/objects.h"
#include "experiments/probes/probes.h"

struct pile {
    const char *kind; /* "buffers" or "events" */
    size_t count;
    cl_command_queue queue;
    struct copy copy;
};

static MUST_CHECK bool add_object(struct bench *bench, const struct pile *pile)
{
    if (string_equal(pile->kind, "buffers")) {
        cl_uint content[16] = {0};
        cl_mem buffer;
        return bench_buffer(bench, sizeof content, content, &buffer);
    }

    cl_event event = NULL;
    const cl_int status = clEnqueueMarkerWithWaitList(pile->queue, 0, NULL, &event);
    return bench_adopt(bench, (struct object){OBJECT_EVENT, event}, "clEnqueueMarkerWithWaitList",
                       status);
}

static MUST_CHECK bool grow(struct bench *bench, struct pile *pile, size_t count)
{
    TRY(bench_step(bench, "making %s", pile->kind));
    while (pile->count < count) {
        if (!add_object(bench, pile))
            return FAIL_IN(bench->error, "after %zu %s", pile->count, pile->kind);

        if (++pile->count % COMMAND_BATCH == 0) {
            TRY(queue_finish(bench, pile->queue));
            TRY(bench_pulse(bench, clock_now_ns()));
        }
    }
    return queue_finish(bench, pile->queue);
}

static MUST_CHECK bool launch_and_read(struct bench *bench, void *subject)
{
    const struct pile *pile = subject;
    TRY(kernel_enqueue(bench, pile->queue, &pile->copy.kernel, NULL));
    return copy_verify(bench, pile->queue, &pile->copy);
}

static MUST_CHECK bool prepare(struct bench *bench, const char *kind, struct pile *pile)
{
    *pile = (struct pile){kind};
    TRY(bench_step(bench, "building the copy kernel"));
    TRY(bench_queue(bench, PLAIN_QUEUE, &pile->queue));
    TRY(copy_build(bench, 0, &pile->copy));
    return copy_attach_buffers(bench, pile->queue, &pile->copy, 1, 1);
}

bool probe_live_objects(struct bench *bench, const char *probe)
{
    const size_t count = strtoul(strrchr(probe, '_') + 1, NULL, 10);
    if (objects_take_too_long((double)count, &bench->job->profile.speed))
        return true;

    struct pile pile;
    TRY(prepare(bench, strstr(probe, "buffers") ? "buffers" : "events", &pile));
    TRY(grow(bench, &pile, count));

    /* A driver may put off an allocation until the next command. */
    TRY(kernel_enqueue(bench, pile.queue, &pile.copy.kernel, NULL));
    return queue_drain(bench, pile.queue);
}

/* The probe found room for them, but another process may have taken it since. */
static MUST_CHECK bool accept_exhaustion(struct bench *bench, struct measurement *result)
{
    if (bench->error->kind != ERROR_DRIVER)
        return false;

    result->result.status = RESULT_UNSUPPORTED;
    result->result.reason =
        arena_format(bench->arena, "the driver runs out: %s", bench->error->message);
    return true;
}

static MUST_CHECK bool time_kind(struct bench *bench, const char *kind)
{
    const struct number_set counts = parameter_items(&bench->job->values, "objects.live");
    const size_t samples = count_of(bench, "objects.samples");
    struct pile pile;
    TRY(prepare(bench, kind, &pile));

    for (size_t i = 0; i < counts.count; i++) {
        const size_t count = (size_t)counts.items[i];
        struct operation operation = {launch_and_read, &pile};
        TRY(open_result(bench, &operation.out, samples, "objects.live_%s_%zu", kind, count));
        if (operation.out->result.status != RESULT_OK)
            continue;

        if (grow(bench, &pile, count))
            TRY(operations_time(bench, &operation, 1, samples));
        else
            TRY(accept_exhaustion(bench, operation.out));
    }
    return bench_tidy(bench, bench->error);
}

bool measure_live_objects(struct bench *bench)
{
    static const char *const kinds[] = {"buffers", "events"};
    for (size_t turn = 0; turn < COUNT_OF(kinds); turn++)
        TRY(time_kind(bench, kinds[rotated(bench, turn, COUNT_OF(kinds))]));
    return true;
}
