/* Does one job and tells what it finds, in a worker or in the library's caller. */
#pragma once

#include "base/text.h"
#include "device/bench.h"
#include "wire/messages.h"

struct server {
    struct bench bench; /* Without a device, the job's is looked for. */
    MUST_CHECK bool (*deliver)(void *user, const struct text *message, struct error *error);
    void *user;
    const char *cpu; /* On which a confined job runs, and one that takes turns measures. */
};

/* Each task's outcome is sent as soon as it ends. The first that fails ends the job. */
MUST_CHECK bool serve_job(struct server *server);

MUST_CHECK bool server_send(struct server *server, enum message_kind kind,
                            const struct shape *shape, const void *object);
