#include "experiments/findings.h"

#define CALL_FINDINGS(name) name##_findings(inquiry);

void find_in_sweep(const struct inquiry *inquiry)
{
    EXPERIMENTS(CALL_FINDINGS)
    find_stalls(inquiry);
}
