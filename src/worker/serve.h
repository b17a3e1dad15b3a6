/* Does one job: lists the devices, or runs probes or experiments on one of them, and sends what it
 * finds as messages (wire/wire.h). In cllatency-worker the messages go through a pipe to the
 * parent, which survives if the driver crashes. In the library they go straight to the sweep. */
#pragma once

#include "base/text.h"
#include "device/bench.h"
#include "wire/wire.h"

struct server {
    struct bench bench; /* If it has no device yet, serve_job looks for the job's. */
    MUST_CHECK bool (*deliver)(void *user, const struct text *message, struct error *error);
    void *user;
    const char *cpu; /* The CPU of a job that is confined or takes turns. */
};

/* Each task's outcome is sent as soon as it ends. The first that fails ends the job. */
MUST_CHECK bool serve_job(struct server *server);

MUST_CHECK bool server_send(struct server *server, enum message_kind kind,
                            const struct shape *shape, const void *object);

/* Starts a neighbour, which is a second worker that only keeps the device busy, and does the work
 * meanwhile. It fails with ERROR_UNSUPPORTED if the neighbour cannot use the device. */
MUST_CHECK bool neighbour_run_beside(struct bench *bench, bench_work work);

/* What the neighbour itself does. It returns only on a failure. */
MUST_CHECK bool neighbour_serve(struct server *server);
