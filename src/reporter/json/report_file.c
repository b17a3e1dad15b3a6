#include "reporter/json/report_file.h"

#include "base/number.h"
#include "base/os/file.h"
#include "base/string.h"
#include "reporter/json/parse.h"
#include "reporter/json/read.h"
#include "reporter/json/report_check.h"
#include "reporter/json/upgrade.h"

/* First of all: the rest of a foreign or newer file may mean something else. */
static MUST_CHECK bool check_format(const cJSON *tree, struct error *error)
{
    const char *format = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(tree, "format"));
    const double version =
        cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(tree, "format_version"));
    if (string_equal(format, "cllatency-comparison"))
        return FAIL(error, ERROR_FILE, "format: this is a comparison, not a report");
    if (!string_equal(format, REPORT_FORMAT))
        return FAIL(error, ERROR_FILE,
                    "format: not a cllatency report, which has \"format\": \"%s\"", REPORT_FORMAT);
    if (version > REPORT_FORMAT_VERSION)
        return FAIL(error, ERROR_FILE,
                    "format_version: %s is newer than the %d that cllatency %s reads; use a newer "
                    "cllatency",
                    number_fixed(version, 0).text, REPORT_FORMAT_VERSION, CLLATENCY_VERSION);
    return version >= 1 || FAIL(error, ERROR_FILE, "format_version: expected a number from 1");
}

bool report_parse(struct arena *arena, struct text *bytes, struct report *report,
                  struct error *error)
{
    cJSON *tree = NULL;
    bool was_read = json_parse(bytes, &tree, error);
    text_release(bytes);
    was_read = was_read && check_format(tree, error) &&
               json_read(arena, tree, &report_shape, report, error);
    cJSON_Delete(tree);
    if (!was_read)
        return false;

    report_upgrade(report);
    return report_check(report, error);
}

bool report_load(struct arena *arena, const char *path, struct report *report, struct error *error)
{
    struct text bytes = {0};
    const bool was_read = file_read(path, REPORT_MAX_BYTES, &bytes, error) &&
                          (report_parse(arena, &bytes, report, error) ||
                           FAIL_IN(error, "%s", string_equal(path, "-") ? "standard input" : path));
    text_release(&bytes);
    return was_read;
}
