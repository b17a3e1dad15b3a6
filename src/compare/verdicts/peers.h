/* On a CPU device the scheduler may make all round trips four times as long, or as short. So one
 * result is also held against its peers: those of its experiment that take about as long, and that
 * each process timed within milliseconds of it. */
#pragma once

#include "compare/verdicts/estimate.h"

/* Makes each process's median of the peers its control. False if the result has too few peers. */
bool peers_use_as_controls(struct arena *scratch, struct evidence *evidence);
