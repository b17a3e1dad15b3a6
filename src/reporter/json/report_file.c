#include "reporter/json/report_file.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/os/file.h"
#include "base/string.h"
#include "model/comparison.h"
#include "reporter/json/parse.h"
#include "reporter/json/read.h"
#include "reporter/json/report_check.h"
#include "reporter/json/upgrade.h"

static const struct file_format {
    const char *name;
    const char *noun;
    int version;
    const struct shape *shape;
    enum other_keys other_keys;
} report_format = {REPORT_FORMAT, "report", REPORT_FORMAT_VERSION, &report_shape},
  workload_format = {WORKLOAD_FORMAT, "workload", WORKLOAD_FORMAT_VERSION, &workload_shape,
                     REFUSE_OTHER_KEYS};

/* The format comes first: the rest of a foreign or newer file may mean something else. */
static MUST_CHECK bool check_format(const cJSON *tree, const struct file_format *wanted,
                                    struct error *error)
{
    const char *format = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(tree, "format"));
    if (!string_equal(format, wanted->name)) {
        if (string_list_has(REPORT_FORMAT "," COMPARISON_FORMAT "," WORKLOAD_FORMAT, ',',
                            string_or(format, "none")))
            return FAIL(error, ERROR_FILE, "format: this is a %s, not a %s",
                        format + strlen("cllatency-"), wanted->noun);
        return FAIL(error, ERROR_FILE, "format: not a cllatency %s, which has \"format\": \"%s\"",
                    wanted->noun, wanted->name);
    }

    const double version =
        cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(tree, "format_version"));
    if (isnan(version) || version < 1)
        return FAIL(error, ERROR_FILE, "format_version: expected a number from 1");
    if (version > wanted->version)
        return FAIL(error, ERROR_FILE,
                    "format_version: %s is newer than the %d that cllatency %s reads; use a newer "
                    "cllatency",
                    number_fixed(version, 0).text, wanted->version, CLLATENCY_VERSION);
    return true;
}

/* The text, the tree and the object can all be large, so each goes once the next is made. */
static MUST_CHECK bool parse(struct arena *arena, struct text *bytes,
                             const struct file_format *format, void *object, struct error *error)
{
    cJSON *tree = NULL;
    bool was_read = json_parse(bytes, &tree, error);
    text_release(bytes);

    if (was_read)
        was_read = check_format(tree, format, error) &&
                   json_read(arena, tree, format->shape, format->other_keys, object, error);
    cJSON_Delete(tree);
    return was_read;
}

bool workload_parse(struct arena *arena, struct text *bytes, struct workload *workload,
                    struct error *error)
{
    return parse(arena, bytes, &workload_format, workload, error);
}

bool report_parse(struct arena *arena, struct text *bytes, struct report *report,
                  struct error *error)
{
    TRY(parse(arena, bytes, &report_format, report, error));
    report_upgrade(arena, report);
    return report_check(arena, report, error);
}

bool report_load(struct arena *arena, const char *path, struct report *report, struct error *error)
{
    struct text bytes = {0};
    if (!file_read(path, REPORT_MAX_BYTES, &bytes, error)) {
        text_release(&bytes);
        return false;
    }

    if (!report_parse(arena, &bytes, report, error))
        return FAIL_IN(error, "%s", string_equal(path, "-") ? "standard input" : path);
    return true;
}
