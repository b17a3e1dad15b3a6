/* Whether a device is usual among its references, in a sentence and in a table. */
#include "render/views/views.h"

enum { MOST_DRIVERS_NAMED = 2, ODD_RESULTS_ON_A_SCREEN = 6 };

/* A host that differs by less explains no odd result. */
#define SMALLEST_HOST_RATIO 1.2

const char *list_first_few(struct arena *arena, struct strings names, size_t most)
{
    if (names.count <= most)
        return list_in_words(arena, &names);

    const size_t others = names.count - most;
    names.count = most;
    return arena_format(arena, "%s%s", strings_join(arena, &names, ", "),
                        wording_and_more(arena, others));
}

const char *describe_oddness(struct arena *arena, const struct standing *standing)
{
    const struct peer_ratio *oddest = standing->oddest;
    const struct result *result = oddest->result;
    const char *fact = arena_format(
        arena, "%s is %s against %s (%s)", result->id, wording_median(result).text,
        wording_value(result->unit, oddest->typical).text, ratio_in_words(arena, oddest->ratio));

    const char *others = NULL;
    if (standing->odd > 1)
        others = arena_format(arena, "%zu of its %zu results are out of line", standing->odd,
                              standing->judged);

    const char *host = NULL;
    const double host_ratio = oddest->ratio > 1 ? standing->host_ratio : 1 / standing->host_ratio;
    if (host_ratio > SMALLEST_HOST_RATIO)
        host = arena_format(arena, "the host's time for fixed work is %s",
                            ratio_in_words(arena, standing->host_ratio));
    return JOIN_KNOWN(arena, "; ", fact, others, host);
}

/* As in "3 references (driver 580.178.04, 2026-12-30)". */
static const char *name_references(struct arena *arena, const struct reference_standing *among)
{
    const char *model = NULL;
    if (among->kinship != KIN_MODEL)
        model = JOIN_KNOWN(arena, " with ", wording_device(arena, among->model),
                           among->kinship == KIN_TYPE ? among->model->platform : NULL);

    const char *drivers =
        arena_format(arena, "driver %s", list_first_few(arena, among->drivers, MOST_DRIVERS_NAMED));
    return arena_format(arena, "%zu reference%s (%s)", among->standing.hosts,
                        wording_plural(among->standing.hosts),
                        JOIN_KNOWN(arena, ", ", model, drivers, date_of(arena, among->latest)));
}

/* NULL where no primary result can be compared. */
static const char *give_context(struct arena *arena, const struct reference_standing *among)
{
    struct extent ratios = NO_EXTENT;
    FOR_EACH (const struct peer_ratio, ratio, &among->standing.ratios)
        if (ratio->result->role == ROLE_PRIMARY)
            extent_include(&ratios, ratio->ratio);
    if (isnan(ratios.low))
        return NULL;

    return arena_format(arena, "For context only, its primary results are %s to %s of those of %s.",
                        ratio_in_words(arena, ratios.low), ratio_in_words(arena, ratios.high),
                        name_references(arena, among));
}

static const char *why_no_verdict(struct arena *arena, const char *name,
                                  const struct reference_standing *among)
{
    if (among->kinship != KIN_MODEL)
        return arena_format(arena, "There is no reference for %s.", name);
    if (among->standing.ratios.count == 0)
        return arena_format(arena, "No result of %s was measured as in its references.", name);
    return arena_format(arena, "It takes five processes to say whether %s is usual.", name);
}

void view_standing(struct block *parent, const char *name, const struct device_summary *summary)
{
    struct arena *arena = parent->arena;
    const struct reference_standing *among = &summary->among_references;
    const struct standing *standing = &among->standing;
    if (among->kinship == KIN_NOT_ASKED)
        return;

    const char *caution = "";
    if (findings_find(&summary->device->findings, "noisy_host"))
        caution = " The machine was busy or unsteady, so measure again when it is quiet.";

    if (standing->judged == 0)
        doc_say(
            parent, BLOCK_SENTENCE, TONE_PLAIN, "%s",
            JOIN_KNOWN(arena, " ", why_no_verdict(arena, name, among), give_context(arena, among)));
    else if (!standing->oddest)
        doc_say(parent, BLOCK_SENTENCE, TONE_GOOD, "%s is usual in %s, against %s.", name,
                standing->judged == 1 ? "its one result"
                                      : arena_format(arena, "all %zu results", standing->judged),
                name_references(arena, among));
    else
        doc_say(parent, BLOCK_SENTENCE, standing->oddest->ratio > 1 ? TONE_WARNING : TONE_PLAIN,
                "%s is not usual, against %s: %s.%s", name, name_references(arena, among),
                describe_oddness(arena, standing), caution);
}

void view_peer_ratios(struct block *parent, const struct device_summary *summary)
{
    const bool is_in_fleet = summary->in_fleet.hosts > 0;
    const struct standing *standing =
        is_in_fleet ? &summary->in_fleet : &summary->among_references.standing;
    const struct column columns[] = {
        {"Medians", .is_left = true, .is_code = true},
        {"here"},
        {is_in_fleet ? "other hosts" : "references"},
        {"ratio"},
        {"", .is_left = true, .gap = 2},
    };

    /* The odd results come first, and alone where room is short. */
    const struct medium *medium = doc_medium(parent);
    struct peer_ratios rows = {0};
    FOR_EACH (const struct peer_ratio, ratio, &standing->ratios)
        if (ratio->is_odd)
            LIST_PUSH(parent->arena, &rows, *ratio);
    FOR_EACH (const struct peer_ratio, ratio, &standing->ratios)
        if (!ratio->is_odd && ratio->result->role == ROLE_PRIMARY && medium->is_verbose)
            LIST_PUSH(parent->arena, &rows, *ratio);
    if (rows.count == 0)
        return;

    const size_t all = rows.count;
    if (!medium->is_verbose)
        rows.count = at_most(all, ODD_RESULTS_ON_A_SCREEN);

    struct block *table = doc_table(parent, NULL, (struct table){COLUMNS(columns)});
    FOR_EACH (const struct peer_ratio, row, &rows)
        DOC_ROW(table, row->result->id, wording_median(row->result).text,
                wording_value(row->result->unit, row->typical).text,
                ratio_in_words(parent->arena, row->ratio), row->is_odd ? "not usual" : "");
    if (all > rows.count)
        doc_say(parent, BLOCK_SENTENCE, TONE_DIM, "--verbose shows %zu more.", all - rows.count);
}
