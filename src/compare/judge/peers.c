/* One device against its peers: references, or the other hosts of a fleet.
 *
 * The unit is the host. A healthy device's median is one more draw from among its peers', so their
 * scatter is the error, with all that processes and the host's state add. It is taken from the
 * quartile on the device's side, which other odd hosts do not move. A few peers cannot show their
 * scatter, so then the device must be beyond that quartile by as much as two healthy hosts have
 * differed. No control is divided out: a host that is slow is just what is sought. */
#include <math.h>

#include "base/quantile.h"
#include "compare/judge/judge.h"

enum { MANY_PEERS = 20 };

/* In a normal distribution, a quartile lies so many standard deviations from the median. */
#define QUARTILE_DEVIATIONS 0.6745
/* A deviation that is taken from one quartile is as sure as one from this share of the values. */
#define QUARTILE_EFFICIENCY 0.25

/* Results that are not primary have few samples, and jump between levels on a healthy host. */
#define ERRATIC_SWING 2.0
/* After a pause, healthy hosts have differed by 15 times. */
#define LARGEST_SWING 30.0

/* What may be the host's beyond the scatter of the peers, as a factor. */
static double swing_of(const struct result *result, const struct noise *noise, bool shows_scatter)
{
    const bool is_steady = noise->is_controlled && (shows_scatter || !result->confined);
    if (result->role == ROLE_PRIMARY && is_steady)
        return 1;
    return fmin(fmax(noise->swing, ERRATIC_SWING), LARGEST_SWING);
}

/* From the result's median to the upper or lower quartile of its processes, as a logarithm. */
static double process_reach(struct arena *scratch, const struct result *result, bool is_upper)
{
    const struct numbers sorted = numbers_sorted(scratch, &result->process_medians);
    const double quartile = quantile_of_sorted(sorted.items, sorted.count, is_upper ? 0.75 : 0.25);
    if (quartile <= 0)
        return log(LARGEST_SWING);
    return fmax(0, log(is_upper ? quartile / result->median : result->median / quartile));
}

/* A result that jumps between levels from process to process has its median on either by chance.
 * This is how far the processes of the device and of its peers reach towards each other. */
static double process_scatter(struct arena *scratch, const struct result *result,
                              const struct result_group *of_peers, bool is_above)
{
    double sum = 0;
    FOR_EACH (const struct result *, other, of_peers)
        sum += process_reach(scratch, *other, is_above);
    const double peers_reach = sum / (double)of_peers->count;
    return process_reach(scratch, result, !is_above) + peers_reach;
}

static struct estimate estimate_among(struct arena *scratch, const struct device_report *device,
                                      const struct result *result, struct peer_spread peers)
{
    const struct noise noise = noise_of(device, result, STATISTIC_MEDIAN);
    const bool shows_scatter = peers.hosts >= MANY_PEERS;
    struct estimate estimate = {
        .shift = {LOG_SCALE, log(peers.median), log(result->median / peers.median)},
        .replicates = numbers_known(&result->process_medians),
        .allowance = log(swing_of(result, &noise, shows_scatter)),
    };
    shift_add_error(&estimate.shift, noise.between_runs.floor);

    const bool is_above = estimate.shift.change > 0;
    const double quartile = is_above ? peers.upper_quartile : peers.lower_quartile;
    const double reach = fabs(log(quartile / peers.median));
    if (shows_scatter) {
        shift_add_variance(&estimate.shift, pow(reach / QUARTILE_DEVIATIONS, 2),
                           QUARTILE_EFFICIENCY * (double)peers.hosts);
        return estimate;
    }

    const double between_hosts = reach + log(OTHER_HOST_SWING);

    /* Sorting all processes takes time, and only a result that is this far out needs it. */
    if (fabs(estimate.shift.change) > between_hosts + estimate.allowance) {
        const double scatter = process_scatter(scratch, result, peers.results, is_above);
        estimate.allowance = fmax(estimate.allowance, scatter);
    }
    estimate.allowance += between_hosts;
    return estimate;
}

enum verdict judge_among_peers(struct arena *scratch, const struct device_report *device,
                               const struct result *result, struct peer_spread peers,
                               const struct criteria *criteria)
{
    /* An interval takes time, and of a fleet's million results hardly any needs one. */
    const struct estimate estimate = estimate_among(scratch, device, result, peers);
    if (estimate.replicates < FEWEST_REPLICATES)
        return VERDICT_NOT_COMPARED;
    if (fabs(estimate.shift.change) <= fmax(log1p(criteria->threshold), estimate.allowance))
        return VERDICT_UNCHANGED;

    const struct hypothesis_test test = {
        .estimate = estimate,
        .threshold = criteria->threshold,
        .floor = result_floor(device, result),
        .alpha = result->role == ROLE_PRIMARY ? criteria->primary_alpha : criteria->other_alpha,
        .analyses = 1,
    };
    struct compared_result compared = compared_result_of(result, STATISTIC_MEDIAN);
    compared.base = peers.median;
    compared.new = result->median;
    judge(&test, &compared);
    return compared.verdict;
}
