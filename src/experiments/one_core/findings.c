#include "experiments/findings.h"

/* Its results are for comparisons: no program would run a CPU device on one core. */
void one_core_findings(const struct finder *finder)
{
    (void)finder;
}
