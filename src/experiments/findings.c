#include "experiments/findings.h"

#define CALL_FINDINGS(name) name##_findings(finder);

void find_in_sweep(const struct finder *finder)
{
    EXPERIMENTS(CALL_FINDINGS)
    find_stalls(finder);
}
