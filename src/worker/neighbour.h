/* A second worker, started by the first, which does nothing but keep the device busy. */
#pragma once

#include "worker/serve.h"

/* The first worker's side. Unsupported if the neighbour cannot get at the device. */
MUST_CHECK bool neighbour_run_beside(struct bench *bench, bench_work work);

/* The neighbour's own side. It returns only on a failure. */
MUST_CHECK bool neighbour_serve(struct server *server);
