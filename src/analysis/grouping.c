#include "analysis/grouping.h"

#include "analysis/matching.h"
#include "base/string.h"

static bool report_holds_id(const struct sightings *all, const void *report, const char *id)
{
    FOR_EACH (const struct sighting, sighting, all)
        if (sighting->report == report && string_equal(sighting->identity->id, id))
            return true;
    return false;
}

/* The key also knows a platform that was renamed. Yet a new card in an old slot has it too. */
static bool may_be_renamed(const struct identity *before, const struct identity *after)
{
    struct identity on_old_platform = *after;
    if (string_equal(before->key, after->key))
        on_old_platform.platform = before->platform;
    return matching_may_be_renamed(before, &on_old_platform);
}

/* The history that `sighting` continues, or NULL. A rename counts only where just one device could
 * have been renamed, and that one is gone. */
static struct sightings *find_history(const struct device_histories *histories,
                                      const struct sightings *all, const struct sighting *sighting,
                                      enum grouping grouping)
{
    struct sightings *renamed = NULL;
    size_t renamed_count = 0;
    FOR_EACH (struct sightings, history, histories) {
        const struct sighting *latest = &history->items[history->count - 1];
        if (!string_equal(latest->host, sighting->host))
            continue;
        if (string_equal(latest->identity->id, sighting->identity->id))
            return history;

        if (grouping == GROUP_ACROSS_RENAMES &&
            may_be_renamed(latest->identity, sighting->identity) &&
            !report_holds_id(all, sighting->report, latest->identity->id)) {
            renamed = history;
            renamed_count++;
        }
    }
    return renamed_count == 1 ? renamed : NULL;
}

struct device_histories group_by_device(struct arena *arena, const struct sightings *sightings,
                                        enum grouping grouping)
{
    struct device_histories histories = {0};
    FOR_EACH (const struct sighting, sighting, sightings) {
        struct sightings *history = find_history(&histories, sightings, sighting, grouping);
        if (!history)
            history = LIST_ADD(arena, &histories);
        if (history)
            LIST_PUSH(arena, history, *sighting);

        if (arena->failed)
            return (struct device_histories){0};
    }
    return histories;
}
