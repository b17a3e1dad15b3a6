#include "experiments/soak/period.h"

#include <math.h>

#include "experiments/soak/soak.h"

/* A stall that comes with every so many launches moves with their speed. */
#define TOLERANCE 0.05
#define LEAST_SHARE_OF_TIME 0.25
#define FALSE_ALARM_RATE 0.005
/* So many stalls may come by chance between two that keep time. */
enum { MOST_BETWEEN = 16, FEWEST_BEATS = 5 };

struct train {
    const double *length_ns;
    double at_ns[MOST_STALLS];
    size_t count;
    double watched_ns;
};

/* The stall nearest to one period after this one, if it is near enough; else 0. */
static size_t next_beat(const struct train *train, size_t stall, double period_ns)
{
    const double due_ns = train->at_ns[stall] + period_ns;
    double least_error_ns = TOLERANCE * period_ns;
    size_t nearest = 0;

    for (size_t i = stall + 1; i < train->count && train->at_ns[i] < due_ns + least_error_ns; i++) {
        const double error_ns = fabs(train->at_ns[i] - due_ns);
        if (error_ns < least_error_ns) {
            least_error_ns = error_ns;
            nearest = i;
        }
    }
    return nearest;
}

static struct beat follow(const struct train *train, size_t first, double period_ns)
{
    struct beat beat = {1, .stall_ns = train->length_ns[first]};
    size_t last = first;
    for (size_t next = next_beat(train, last, period_ns); next;
         next = next_beat(train, last, period_ns)) {
        last = next;
        beat.count++;
        beat.stall_ns += train->length_ns[last];
    }

    beat.period_ns = (train->at_ns[last] - train->at_ns[first]) / (double)(beat.count - 1);
    beat.stall_ns /= (double)beat.count;
    return beat;
}

/* The first two of a row set its period. Each further one could be there by chance, at the rate
 * at which the other stalls come. */
static bool is_real(const struct train *train, const struct beat *beat)
{
    const double span_ns = (double)(beat->count - 1) * beat->period_ns;
    if (beat->count < FEWEST_BEATS || span_ns < LEAST_SHARE_OF_TIME * train->watched_ns)
        return false;

    const double others_a_period = (double)(train->count - beat->count) * beat->period_ns / span_ns;
    const double chance_of_one = -expm1(-2 * TOLERANCE * fmax(others_a_period, 0.5));
    const double rows_tried = (double)train->count * fmin((double)train->count / 2, MOST_BETWEEN);
    return rows_tried * pow(chance_of_one, (double)beat->count - 2) < FALSE_ALARM_RATE;
}

struct beat period_find(const struct numbers *stalls_ns, const struct numbers *between_ns,
                        double duration_ns)
{
    struct train train = {stalls_ns->items, .count = at_most(stalls_ns->count, MOST_STALLS)};
    if (train.count < FEWEST_BEATS || between_ns->count + 1 < train.count)
        return (struct beat){0};

    for (size_t i = 1; i < train.count; i++)
        train.at_ns[i] = train.at_ns[i - 1] + between_ns->items[i - 1];
    train.watched_ns = train.count < MOST_STALLS ? duration_ns : train.at_ns[train.count - 1];

    struct beat best = {0};
    for (size_t first = 0; first + best.count < train.count; first++) {
        for (size_t second = first + 1; second < at_most(first + 1 + MOST_BETWEEN, train.count);
             second++) {
            const struct beat beat =
                follow(&train, first, train.at_ns[second] - train.at_ns[first]);
            if (beat.count > best.count && is_real(&train, &beat))
                best = beat;
        }
    }
    return best;
}
