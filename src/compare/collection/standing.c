/* Holds a device against its peers, result by result. judge/peers.c says what is odd. */
#include <math.h>

#include "base/quantile.h"
#include "base/string.h"
#include "compare/collection/internal.h"

/* The state of one healthy host moves a primary result by up to a fifth. */
#define PEER_THRESHOLD 0.2

bool runs_are_of_one_model(struct run left, struct run right)
{
    const struct identity *one = &left.device->identity;
    const struct identity *other = &right.device->identity;
    if (!string_equal(one->name, other->name) || !string_equal(one->platform, other->platform) ||
        one->simulated != other->simulated)
        return false;

    const struct machine *host = &left.report->host;
    const struct machine *other_host = &right.report->host;
    return !string_equal(one->type, "cpu") ||
           (string_equal(host->cpu, other_host->cpu) &&
            !islessgreater(host->cpu_count, other_host->cpu_count));
}

bool run_can_have_peers(struct run run)
{
    return device_has_figures(run.device) && !device_is_trace(run.device) &&
           !strings_has(&run.report->plan.experiments, PROGRAM_EXPERIMENT);
}

static bool can_be_compared(const struct result *result)
{
    return result->role != ROLE_INFO && result_is_usable(result) && result->median > 0 &&
           !properties_flag(&result->observed, BELOW_STEP_KEY);
}

/* Results mostly come in one order, so the search begins at `*next`, which it moves on. */
static struct peer_figures *find_figures(struct arena *scratch, const struct peers *peers,
                                         const struct result *result, size_t *next)
{
    for (size_t i = 0; i < peers->results.count; i++) {
        struct peer_figures *figures = &peers->results.items[(*next)++ % peers->results.count];
        if (string_equal(figures->kind->id, result->id) &&
            !results_difference(scratch, figures->kind, result))
            return figures;
    }
    return NULL;
}

/* The count of the hosts if it is none of them. */
static size_t host_position(const struct peers *peers, struct run run)
{
    size_t position = 0;
    while (position < peers->hosts.count &&
           !string_equal(peers->hosts.items[position], report_host(run.report)))
        position++;
    return position;
}

static struct numbers zeros(struct arena *arena, size_t count)
{
    return (struct numbers){arena_alloc(arena, count, sizeof(double)), count, count};
}

/* Until all runs are in, `by_host` holds sums of logarithms. */
static void add_run(struct arena *arena, struct peers *peers, struct run run)
{
    struct arena scratch = {0};
    const size_t host = host_position(peers, run);
    size_t next = 0;
    FOR_EACH (const struct result, result, &run.device->results) {
        if (!can_be_compared(result))
            continue;

        struct peer_figures *figures = find_figures(&scratch, peers, result, &next);
        if (!figures && (figures = LIST_ADD(arena, &peers->results)))
            *figures = (struct peer_figures){result, zeros(arena, peers->hosts.count),
                                             zeros(arena, peers->hosts.count)};
        if (!figures || arena->failed)
            break;

        figures->by_host.items[host] += log(result->median);
        figures->devices.items[host]++;
        result_group_add(arena, &figures->results, result);
    }
    arena_release_scratch(&scratch, arena);
}

static double control_of(struct arena *arena, struct run run)
{
    struct numbers times_ns = {0};
    FOR_EACH (const struct process, process, &run.device->processes)
        LIST_PUSH(arena, &times_ns, properties_number(&process->controls, ALLOCATOR_KEY));
    return numbers_median(arena, &times_ns);
}

struct peers peers_gather(struct arena *arena, const struct subject_group *members)
{
    struct peers peers = {0};
    struct numbers controls = {0};
    FOR_EACH (const struct subject *, member, members) {
        const struct run run = subject_latest(*member);
        if (host_position(&peers, run) == peers.hosts.count)
            LIST_PUSH(arena, &peers.hosts, report_host(run.report));
        LIST_PUSH(arena, &controls, control_of(arena, run));
    }
    peers.control = numbers_median(arena, &controls);

    FOR_EACH (const struct subject *, member, members)
        add_run(arena, &peers, subject_latest(*member));
    if (arena->failed)
        return (struct peers){0};

    FOR_EACH (struct peer_figures, figures, &peers.results) {
        for (size_t host = 0; host < peers.hosts.count; host++) {
            double *figure = &figures->by_host.items[host];
            const double devices = figures->devices.items[host];
            *figure = devices > 0 ? exp(*figure / devices) : (double)NAN;
        }
        figures->sorted = numbers_sorted(arena, &figures->by_host);
    }
    return arena->failed ? (struct peers){0} : peers;
}

/* Of the `count` figures that are left without `own`, which is one of them or NaN. Sorting them
 * again for each host would take a large fleet minutes. */
static double quantile_without(const struct numbers *sorted, double own, size_t count,
                               double fraction)
{
    const double position = fraction * (double)(count - 1);
    double neighbours[] = {floor(position), ceil(position)};
    for (size_t i = 0; i < COUNT_OF(neighbours); i++) {
        const double *figure = &sorted->items[(size_t)neighbours[i]];
        neighbours[i] = *figure >= own ? figure[1] : *figure;
    }
    return quantile_of_sorted(neighbours, 2, position - floor(position));
}

static struct peer_spread spread_without(const struct peer_figures *figures, size_t host)
{
    const struct numbers *sorted = &figures->sorted;
    const double own = host < figures->by_host.count ? figures->by_host.items[host] : (double)NAN;
    const size_t count = isnan(own) ? sorted->count : sorted->count - 1;
    if (count == 0)
        return (struct peer_spread){0};
    return (struct peer_spread){count, quantile_without(sorted, own, count, 0.25),
                                quantile_without(sorted, own, count, 0.5),
                                quantile_without(sorted, own, count, 0.75), &figures->results};
}

/* A slower result says more than a faster one, and a primary one more than another. */
static bool says_more(const struct peer_ratio *one, const struct peer_ratio *other)
{
    if ((one->ratio > 1) != (other->ratio > 1))
        return one->ratio > 1;
    if (one->result->role != other->result->role)
        return one->result->role == ROLE_PRIMARY;
    return fabs(log(one->ratio)) > fabs(log(other->ratio));
}

struct standing standing_among(struct arena *arena, const struct peers *peers, struct run run,
                               size_t devices)
{
    struct arena scratch = {0};
    const size_t own_host = peers->hosts.count > 1 ? host_position(peers, run) : SIZE_MAX;
    struct standing standing = {.hosts = peers->hosts.count - (own_host < peers->hosts.count),
                                .host_ratio = control_of(&scratch, run) / peers->control};

    /* A difference counts either way. */
    const struct criteria criteria =
        criteria_for(run.device, &(struct strings){0}, PEER_THRESHOLD, 2 * devices);

    size_t next = 0;
    LIST_RESERVE(arena, &standing.ratios, run.device->results.count);
    FOR_EACH (const struct result, result, &run.device->results) {
        const struct peer_figures *figures =
            can_be_compared(result) ? find_figures(&scratch, peers, result, &next) : NULL;
        const struct peer_spread spread =
            figures ? spread_without(figures, own_host) : (struct peer_spread){0};
        if (spread.hosts == 0)
            continue;

        enum verdict verdict = VERDICT_NOT_COMPARED;
        if (devices > 0)
            verdict = judge_among_peers(&scratch, run.device, result, spread, &criteria);
        const struct peer_ratio ratio = {
            result, spread.median, round(1e6 * result->median / spread.median) / 1e6,
            verdict == VERDICT_REGRESSED || verdict == VERDICT_IMPROVED};
        LIST_PUSH(arena, &standing.ratios, ratio);
        standing.judged += verdict != VERDICT_NOT_COMPARED;
        standing.odd += ratio.is_odd;
    }

    FOR_EACH (const struct peer_ratio, ratio, &standing.ratios)
        if (ratio->is_odd && (!standing.oddest || says_more(ratio, standing.oddest)))
            standing.oddest = ratio;
    arena_release_scratch(&scratch, arena);
    return standing;
}
