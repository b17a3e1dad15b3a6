#include "reporter/json/report_file.h"

#include <math.h>

#include "base/number.h"
#include "base/os/file.h"
#include "base/string.h"
#include "model/comparison.h"
#include "reporter/json/parse.h"
#include "reporter/json/read.h"
#include "reporter/json/report_check.h"
#include "reporter/json/upgrade.h"

/* The format comes first: the rest of a foreign or newer file may mean something else. */
static MUST_CHECK bool read_tree(struct arena *arena, const cJSON *tree, struct report *report,
                                 struct error *error)
{
    const char *format = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(tree, "format"));
    if (string_equal(format, COMPARISON_FORMAT))
        return FAIL(error, ERROR_FILE, "format: this is a comparison, not a report");
    if (!string_equal(format, REPORT_FORMAT))
        return FAIL(error, ERROR_FILE,
                    "format: not a cllatency report, which has \"format\": \"%s\"", REPORT_FORMAT);

    const double version =
        cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(tree, "format_version"));
    if (isnan(version) || version < 1)
        return FAIL(error, ERROR_FILE, "format_version: expected a number from 1");
    if (version > REPORT_FORMAT_VERSION)
        return FAIL(error, ERROR_FILE,
                    "format_version: %s is newer than the %d that cllatency %s reads; use a newer "
                    "cllatency",
                    number_fixed(version, 0).text, REPORT_FORMAT_VERSION, CLLATENCY_VERSION);

    return json_read(arena, tree, &report_shape, report, error);
}

/* The text, the tree and the report can all be large, so each goes once the next is made. */
bool report_parse(struct arena *arena, struct text *bytes, struct report *report,
                  struct error *error)
{
    cJSON *tree = NULL;
    bool was_read = json_parse(bytes, &tree, error);
    text_release(bytes);

    if (was_read)
        was_read = read_tree(arena, tree, report, error);
    cJSON_Delete(tree);
    if (!was_read)
        return false;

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
