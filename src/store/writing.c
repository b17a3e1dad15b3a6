#include "store/writing.h"

#include <inttypes.h>

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/string.h"
#include "reporter/anonymize/anonymize.h"
#include "reporter/json/report_file.h"
#include "reporter/json/write.h"
#include "store/content.h"

bool destination_is_folder(const char *destination)
{
    return path_ends_in_separator(destination) || file_kind(destination) == FILE_FOLDER;
}

/* The random part keeps simultaneous writers apart, on one host or on a shared disk. */
static const char *new_file_in(struct arena *arena, const char *folder, const struct report *report)
{
    char host[64];
    char time[32];
    string_slug(host, sizeof host, string_or(report->host.name, ""));
    string_slug(time, sizeof time, report->created);

    const char *name = arena_format(arena, "%s-%s-%012" PRIx64 ".json", string_or(host, "host"),
                                    time, clock_nonce() >> 16);
    return path_join(arena, folder, name);
}

static const char *unused_name(struct arena *arena, const char *path, const char *suffix)
{
    const char *name = arena_format(arena, "%s%s", path, suffix);
    for (size_t number = 2; file_kind(name) != FILE_ABSENT; number++)
        name = arena_format(arena, "%s.%zu%s", path, number, suffix);
    return name;
}

/* Where the file is, or a link to it. */
static bool lands_in(struct arena *arena, const char *path, const char *folder)
{
    if (file_is_same(path_folder(arena, path), folder))
        return true;
    return file_is_same(path_folder(arena, path_follow_links(arena, path)), folder);
}

static MUST_CHECK bool choose_path(struct arena *arena, struct saving *saving,
                                   const struct report *report, struct error *error)
{
    saving->path = saving->destination;
    if (file_kind(saving->path) == FILE_STREAM)
        return true;
    if (destination_is_folder(saving->destination))
        saving->path = new_file_in(arena, saving->destination, report);

    saving->was_kept_out =
        saving->keep_out_of && lands_in(arena, saving->path, saving->keep_out_of);
    if (saving->was_kept_out) {
        const char *aside = path_join(arena, saving->keep_out_of, REGRESSED_FOLDER);
        TRY(folder_create(aside, error));
        saving->path = new_file_in(arena, aside, report);
    }

    const bool is_flawed = saving->is_flawed || !report_has_figures(report);
    if (saving->is_interrupted || (is_flawed && file_kind(saving->path) != FILE_ABSENT))
        saving->path = unused_name(arena, saving->path, PARTIAL_SUFFIX);
    return arena_check(arena, error);
}

static bool has_measured_again(const struct report *report, const struct device_report *earlier)
{
    const struct identity *wanted = &earlier->identity;
    FOR_EACH (const struct device_report, device, &report->devices)
        if (string_equal(device->identity.id, wanted->id) &&
            identity_same_driver(&device->identity, wanted) &&
            string_equal(device_source(device), device_source(earlier)) &&
            device_has_figures(device))
            return true;
    return false;
}

/* Only where the same thing has just been measured could the earlier report be had again. */
static bool supersedes(const struct report *report, const struct report *earlier)
{
    FOR_EACH (const struct device_report, device, &earlier->devices) {
        /* A trace's label names its program. */
        if (device_is_trace(device) && !string_equal(report->label, earlier->label))
            return false;
        if (device_has_figures(device) && !has_measured_again(report, device))
            return false;
    }
    return string_equal(report->host.name, earlier->host.name);
}

static bool would_be_lost(const char *path, const struct report *report)
{
    const enum content content = content_of(path);
    if (content != CONTENT_REPORT && content != CONTENT_COMPRESSED)
        return false;

    struct arena scratch = {0};
    struct report earlier;
    const bool is_superseded =
        report_load(&scratch, path, &earlier, &(struct error){0}) && supersedes(report, &earlier);
    arena_release(&scratch);
    return !is_superseded;
}

bool store_keep_earlier(struct arena *arena, const char *path, const struct report *report,
                        const char **copy, struct error *error)
{
    *copy = NULL;
    if (!would_be_lost(path, report))
        return true;

    *copy = unused_name(arena, path, REPLACED_SUFFIX);
    TRY(arena_check(arena, error));
    return file_copy(path, *copy, error);
}

static void rescue(struct arena *arena, const struct text *json, struct error *error)
{
    const char *folder = NULL;
    struct error second;
    if (!folder_create_temporary(arena, &folder, &second))
        return;

    const char *copy = path_join(arena, folder, "report.json");
    if (file_replace(copy, json, &second))
        error_set(error, ERROR_FILE, "%s; the report is in %s instead",
                  arena_copy(arena, error->message), copy);
    else
        file_remove(folder);
}

bool store_report(struct arena *arena, struct saving *saving, const struct report *report,
                  struct error *error)
{
    struct text json = {0};
    json_write(&json, &report_shape, report);

    const bool saved = text_check(&json, error) && choose_path(arena, saving, report, error) &&
                       store_keep_earlier(arena, saving->path, report, &saving->earlier, error) &&
                       file_replace(saving->path, &json, error);
    if (!saved && !json.failed)
        rescue(arena, &json, error);
    text_release(&json);
    return saved;
}

bool store_check_export(const char *path, struct error *error)
{
    const enum content content = content_of(path);
    if (content == CONTENT_COMPRESSED)
        return FAIL(error, ERROR_USAGE,
                    "%s is compressed and may hold a report, which this would replace; name "
                    "another file",
                    path);
    if (content == CONTENT_REPORT)
        return FAIL(error, ERROR_USAGE,
                    "%s holds a report, which this would replace; name another file", path);
    return true;
}

/* So that an export of a report as JSON can be repeated. */
static bool is_earlier_export(const char *path, const struct text *content, bool is_anonymized)
{
    struct text earlier = {0};
    struct arena scratch = {0};
    struct report report;
    struct error unreadable;
    bool is_export = file_read(path, REPORT_MAX_BYTES, &earlier, &unreadable) &&
                     string_equal(text_string(&earlier), text_string(content));
    if (!is_export && is_anonymized)
        is_export =
            report_parse(&scratch, &earlier, &report, &unreadable) && report_is_anonymized(&report);

    text_release(&earlier);
    arena_release(&scratch);
    return is_export;
}

bool store_export(const char *path, const struct text *content, bool is_anonymized,
                  struct error *error)
{
    if (!store_check_export(path, error) && !is_earlier_export(path, content, is_anonymized))
        return false;
    return file_replace(path, content, error);
}
