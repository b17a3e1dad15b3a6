/* Finds periodic stalls. Every two nearby stalls suggest a period, which is followed for as long as
 * further stalls keep to it. The longest run counts, unless chance could well have produced it. */
#include "experiments/soak/soak.h"

#include <math.h>

/* A stall that comes with every Nth launch keeps its period only as well as the launches do. */
#define TOLERANCE 0.05
#define LEAST_SHARE_OF_TIME 0.25
#define FALSE_ALARM_RATE 0.005
/* Up to MOST_BETWEEN other stalls may come by chance between two periodic ones. */
enum { MOST_BETWEEN = 16, FEWEST_IN_A_RUN = 5 };

struct stall_times {
    const double *length_ns;
    double at_ns[MOST_STALLS];
    size_t count;
    double watched_ns;
};

/* The stall nearest to one period after this one, if it is near enough; else 0. */
static size_t next_in_period(const struct stall_times *stalls, size_t stall, double period_ns)
{
    const double due_ns = stalls->at_ns[stall] + period_ns;
    double least_error_ns = TOLERANCE * period_ns;
    size_t nearest = 0;

    for (size_t i = stall + 1; i < stalls->count && stalls->at_ns[i] < due_ns + least_error_ns;
         i++) {
        const double error_ns = fabs(stalls->at_ns[i] - due_ns);
        if (error_ns < least_error_ns) {
            least_error_ns = error_ns;
            nearest = i;
        }
    }
    return nearest;
}

static struct periodic_run follow(const struct stall_times *stalls, size_t first, double period_ns)
{
    struct periodic_run run = {1, .stall_ns = stalls->length_ns[first]};
    size_t last = first;
    for (size_t next = next_in_period(stalls, last, period_ns); next;
         next = next_in_period(stalls, last, period_ns)) {
        last = next;
        run.count++;
        run.stall_ns += stalls->length_ns[last];
    }

    run.period_ns = (stalls->at_ns[last] - stalls->at_ns[first]) / (double)(run.count - 1);
    run.stall_ns /= (double)run.count;
    return run;
}

/* The first two stalls of a run set its period. Each further one could be there by chance, at the
 * rate at which the other stalls come. */
static bool is_real(const struct stall_times *stalls, const struct periodic_run *run)
{
    const double span_ns = (double)(run->count - 1) * run->period_ns;
    if (run->count < FEWEST_IN_A_RUN || span_ns < LEAST_SHARE_OF_TIME * stalls->watched_ns)
        return false;

    const double others_a_period = (double)(stalls->count - run->count) * run->period_ns / span_ns;
    const double chance_of_one = -expm1(-2 * TOLERANCE * fmax(others_a_period, 0.5));
    const double runs_tried = (double)stalls->count * fmin((double)stalls->count / 2, MOST_BETWEEN);
    return runs_tried * pow(chance_of_one, (double)run->count - 2) < FALSE_ALARM_RATE;
}

struct periodic_run period_find(const struct numbers *stalls_ns, const struct numbers *between_ns,
                                double duration_ns)
{
    struct stall_times stalls = {stalls_ns->items, .count = at_most(stalls_ns->count, MOST_STALLS)};
    if (stalls.count < FEWEST_IN_A_RUN || between_ns->count + 1 < stalls.count)
        return (struct periodic_run){0};

    for (size_t i = 1; i < stalls.count; i++)
        stalls.at_ns[i] = stalls.at_ns[i - 1] + between_ns->items[i - 1];
    stalls.watched_ns = stalls.count < MOST_STALLS ? duration_ns : stalls.at_ns[stalls.count - 1];

    struct periodic_run best = {0};
    for (size_t first = 0; first + best.count < stalls.count; first++) {
        for (size_t second = first + 1; second < at_most(first + 1 + MOST_BETWEEN, stalls.count);
             second++) {
            const struct periodic_run run =
                follow(&stalls, first, stalls.at_ns[second] - stalls.at_ns[first]);
            if (run.count > best.count && is_real(&stalls, &run))
                best = run;
        }
    }
    return best;
}
