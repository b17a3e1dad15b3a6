/* A second worker that keeps the device busy while the first measures contention.beside_process. */
#include "worker/serve.h"

#include "base/os/child.h"
#include "base/string.h"
#include "device/kernel.h"

enum { POLL_NS = 100000000, MOST_POLLS = 200 };

struct neighbour {
    struct child *child;
    struct text answer;
    struct text printed;
    size_t read_bytes;
    bool is_busy;
    const char *complaint;
};

static MUST_CHECK bool start(struct bench *bench, struct neighbour *neighbour)
{
    struct job job = *bench->job;
    job.kind = JOB_NEIGHBOUR;
    job.tasks = (struct strings){0};

    struct text request = {0};
    wire_append(&request, MESSAGE_JOB, &job_shape, &job);
    const bool started =
        text_check(&request, bench->error) &&
        child_start(job.worker, &(struct strings){0}, &request, &neighbour->child, bench->error);
    text_release(&request);
    return started;
}

/* All that a neighbour sends are notes. */
static MUST_CHECK bool take_messages(struct bench *bench, struct neighbour *neighbour)
{
    struct wire_record message;
    while (wire_next(&neighbour->answer, &neighbour->read_bytes, &message)) {
        struct note note;
        TRY(wire_decode(bench->arena, &message, &note_shape, &note, bench->error));
        if (message.kind == MESSAGE_YIELD)
            neighbour->is_busy = true;
        else if (message.kind != MESSAGE_STEP)
            neighbour->complaint = note.text;
    }
    return text_check(&neighbour->answer, bench->error);
}

static MUST_CHECK bool listen(struct bench *bench, struct neighbour *neighbour, int64_t wait_ns)
{
    const bool is_alive =
        child_receive(neighbour->child, wait_ns, &neighbour->answer, &neighbour->printed);
    TRY(take_messages(bench, neighbour));
    if (!is_alive || neighbour->complaint)
        return FAIL(bench->error, ERROR_UNSUPPORTED, "a second process cannot use the device: %s",
                    string_or(neighbour->complaint, "it died"));
    return true;
}

static MUST_CHECK bool work_beside(struct bench *bench, struct neighbour *neighbour,
                                   MUST_CHECK bool (*work)(struct bench *bench))
{
    for (int polls = 0; !neighbour->is_busy; polls++) {
        if (polls == MOST_POLLS)
            return FAIL(bench->error, ERROR_UNSUPPORTED, "a second process is kept waiting");
        TRY(listen(bench, neighbour, POLL_NS));
        TRY(bench_repeat_step(bench));
    }

    TRY(work(bench));
    return listen(bench, neighbour, 0); /* The figures count only if it is still running. */
}

bool neighbour_run_beside(struct bench *bench, bench_work work)
{
    struct neighbour neighbour = {0};
    TRY(start(bench, &neighbour));
    const bool succeeded = work_beside(bench, &neighbour, work);

    child_finish(neighbour.child, 0);
    text_release(&neighbour.answer);
    text_release(&neighbour.printed);
    return succeeded;
}

bool neighbour_serve(struct server *server)
{
    struct bench *bench = &server->bench;
    bench->task = "neighbour";
    bench->observer = NULL;
    TRY(serve_job(server)); /* The job has no tasks, so this only finds the device. */

    cl_command_queue queue;
    struct delay delay;
    TRY(bench_connect(bench));
    TRY(bench_queue(bench, PLAIN_QUEUE, &queue));
    TRY(delay_create(bench, &delay));
    TRY(delay_set_duration(bench, &delay,
                           properties_number(&bench->job->values, "contention.neighbour")));
    TRY(kernel_warm_up(bench, queue, &delay.kernel, false));

    TRY(server_send(server, MESSAGE_YIELD, &note_shape, &(struct note){""}));
    for (;;)
        TRY(kernel_time(bench, queue, &delay.kernel, NULL, &(double){0}));
}
