/* cllatency-worker: the only program that loads a driver. It does one job and ends. */
#include <stdio.h>
#include <stdlib.h>

#include "base/os/child.h"
#include "base/os/machine.h"
#include "worker/serve.h"

static MUST_CHECK bool deliver_to_parent(void *unused, const struct text *message,
                                         struct error *error)
{
    (void)unused;
    if (!parent_send(message))
        return FAIL(error, ERROR_SYSTEM, "the parent is gone");
    return true;
}

static bool send_step(void *server, const char *step)
{
    return server_send(server, MESSAGE_STEP, &note_shape, &(struct note){step});
}

static MUST_CHECK bool yield(void *user)
{
    struct server *server = user;
    TRY(server_send(server, MESSAGE_YIELD, &note_shape, &(struct note){""}));
    if (!parent_await_resume())
        return FAIL(server->bench.error, ERROR_SYSTEM, "the parent is gone");
    return machine_move_to(server->cpu, server->bench.error);
}

static MUST_CHECK bool receive_job(struct arena *arena, struct text *request, struct job *job,
                                   struct error *error)
{
    struct wire_record record;
    TRY(parent_connect(request, error));
    if (!wire_next(request, &(size_t){0}, &record))
        return FAIL(error, ERROR_USAGE, "no job was sent");
    return wire_decode(arena, &record, &job_shape, job, error);
}

/* Releases everything and runs the exit handlers, as a program would. This shows whether the driver
 * hangs or crashes at its end. */
static _Noreturn void leave_in_full(struct bench *bench)
{
    if (bench_close(bench, bench->error))
        exit(EXIT_SUCCESS);

    (void)fprintf(stderr, "%s\n", bench->error->message);
    parent_leave(EXIT_FAILURE);
}

static enum message_kind ending_of(enum error_kind kind)
{
    if (kind == ERROR_NO_DEVICE)
        return MESSAGE_NO_DEVICE;
    return kind == ERROR_USAGE ? MESSAGE_MISTAKE : MESSAGE_ERROR;
}

int main(void)
{
    struct arena arena = {0};
    struct text request = {0};
    struct error error = {0};
    struct job job;
    if (!receive_job(&arena, &request, &job, &error)) {
        (void)fprintf(stderr, "cllatency-worker: %s. This program is started by cllatency.\n",
                      error.message);
        parent_leave(2);
    }

    struct server server = {
        .bench = {&arena, &error, &job, .observer = send_step, .observer_data = &server,
                  .yield = yield, .beside_neighbour = neighbour_run_beside},
        .deliver = deliver_to_parent,
    };
    enum message_kind ending = MESSAGE_DONE;
    const bool succeeded =
        job.kind == JOB_NEIGHBOUR ? neighbour_serve(&server) : serve_job(&server);
    if (!succeeded)
        ending = ending_of(error.kind);

    /* What the driver printed belongs in the reason, and may still be in a buffer. */
    (void)fflush(NULL);
    const bool told = server_send(&server, ending, &note_shape, &(struct note){error.message});
    if (!told || ending != MESSAGE_DONE)
        parent_leave(EXIT_FAILURE);

    /* A full exit takes time, so only the workers of the first process make one. */
    if (job.kind == JOB_MEASURE && job.process == 0)
        leave_in_full(&server.bench);
    parent_leave(EXIT_SUCCESS);
}
