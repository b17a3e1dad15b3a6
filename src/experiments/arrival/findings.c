#include "experiments/findings.h"

/* A late start is launch's slow_dispatch, and a stamp that is later still is the audit's. */
void arrival_findings(const struct finder *finder)
{
    (void)finder;
}
