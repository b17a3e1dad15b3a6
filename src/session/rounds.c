#include <math.h>

#include "base/os/clock.h"
#include "session/internal.h"

static double elapsed_ns(const struct extension *extension)
{
    return (double)(clock_now_ns() - extension->begin_ns);
}

/* Adds rounds, one at least, while another as long as the last would end in time. */
static MUST_CHECK bool measure_until(const struct extension *extension, double end_ns,
                                     double *round_ns, struct error *error)
{
    for (bool goes_on = true; goes_on;) {
        const double begin_ns = elapsed_ns(extension);
        TRY(extension->add_round(extension->user, &goes_on, error));

        *round_ns = elapsed_ns(extension) - begin_ns;
        goes_on &= elapsed_ns(extension) + *round_ns <= end_ns;
    }
    return true;
}

/* The analyses that are left divide the time that is left evenly on a logarithmic scale. */
bool extend_until_settled(const struct extension *extension, struct error *error)
{
    const double budget_ns = extension->budget_ns;
    double round_ns = elapsed_ns(extension) / (double)extension->rounds;
    for (int left = MOST_ANALYSES - 1; left > 0 && elapsed_ns(extension) + round_ns <= budget_ns;
         left--) {
        bool is_open = false;
        TRY(extension->judge(extension->user, &is_open, error));
        if (!is_open)
            break;

        const double end_ns =
            elapsed_ns(extension) * pow(budget_ns / elapsed_ns(extension), 1.0 / left);
        TRY(measure_until(extension, end_ns, &round_ns, error));
    }
    return true;
}
