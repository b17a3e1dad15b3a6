#include "compare/looks.h"

#include <math.h>

#include "base/os/clock.h"
#include "compare/options.h"

static double elapsed_ns(const struct looks *looks)
{
    return (double)(clock_now_ns() - looks->begin_ns);
}

/* Adds rounds, one at least, while another as long as the last would end in time. */
static MUST_CHECK bool measure_until(const struct looks *looks, double end_ns, double *round_ns,
                                     struct error *error)
{
    for (bool goes_on = true; goes_on;) {
        const double begin_ns = elapsed_ns(looks);
        TRY(looks->add_round(looks->user, &goes_on, error));

        *round_ns = elapsed_ns(looks) - begin_ns;
        goes_on &= elapsed_ns(looks) + *round_ns <= end_ns;
    }
    return true;
}

/* The looks that are left divide the time that is left evenly on a logarithmic scale. */
bool looks_settle(const struct looks *looks, struct error *error)
{
    const double budget_ns = looks->budget_ns;
    double round_ns = elapsed_ns(looks) / (double)looks->rounds;
    for (int left = MOST_LOOKS - 1; left > 0 && elapsed_ns(looks) + round_ns <= budget_ns; left--) {
        bool is_open = false;
        TRY(looks->look(looks->user, &is_open, error));
        if (!is_open)
            break;

        const double end_ns = elapsed_ns(looks) * pow(budget_ns / elapsed_ns(looks), 1.0 / left);
        TRY(measure_until(looks, end_ns, &round_ns, error));
    }
    return true;
}
