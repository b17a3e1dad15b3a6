#include "cli/saving.h"

#include <inttypes.h>

#include "base/os/clock.h"
#include "base/os/file.h"
#include "base/string.h"
#include "cli/output.h"

static bool is_folder(const char *destination)
{
    return path_ends_in_separator(destination) || file_is_folder(destination);
}

/* The random part keeps simultaneous writers apart, on one host or on a shared disk. */
static const char *new_file_in(struct arena *arena, const char *folder, const char *host,
                               const char *created)
{
    char host_slug[64];
    char time_slug[32];
    string_slug(host_slug, sizeof host_slug, string_or(host, ""));
    string_slug(time_slug, sizeof time_slug, created);
    return path_join(arena, folder,
                     arena_format(arena, "%s-%s-%012" PRIx64 ".json", string_or(host_slug, "host"),
                                  time_slug, clock_nonce() >> 16));
}

bool saving_check(struct arena *arena, const char *destination, struct error *error)
{
    if (output_is_standard(destination))
        return true;
    if (is_folder(destination))
        return folder_create(destination, error) &&
               file_check_writable(new_file_in(arena, destination, NULL, ""), error);
    const struct format *promised = format_of_path(destination);
    if (promised && !string_equal(promised->name, "json"))
        return FAIL(error, ERROR_USAGE,
                    "%s: a report is saved as JSON. Save report.json, then use: cllatency report "
                    "report.json -o %s",
                    destination, destination);
    return file_check_writable(destination, error);
}

static bool write_json(const char *path, struct report *report, struct error *error)
{
    const struct format *json = NULL;
    return format_choose("json", NULL, &json, error) &&
           output_reports(path, json, &(struct reports){report, 1, 1}, false, error);
}

static bool fail_with_copy(struct arena *arena, struct report *report, struct error *error)
{
    const char *folder = NULL;
    struct error second;
    if (!folder_create_temporary(arena, &folder, &second))
        return false;
    const char *copy = path_join(arena, folder, "report.json");
    if (write_json(copy, report, &second))
        return FAIL(error, ERROR_FILE, "%s; the report is in %s instead",
                    arena_copy(arena, error->message), copy);
    file_remove(folder);
    return false;
}

bool saving_save(struct arena *arena, const char *destination, struct report *report,
                 bool interrupted, struct error *error)
{
    if (output_is_standard(destination))
        return !destination || write_json(destination, report, error);
    const char *path = is_folder(destination)
                           ? new_file_in(arena, destination, report->host.name, report->created)
                           : destination;
    const bool has_figures = report_has_figures(report);
    if (interrupted && !has_figures) {
        output_tell("nothing was measured, so nothing was saved");
        return true;
    }
    if (interrupted || (!has_figures && file_exists(path)))
        path = arena_format(arena, "%s.partial", path);
    TRY(arena_check(arena, error));
    TRY(write_json(path, report, error) || fail_with_copy(arena, report, error));
    output_tell("saved %s", path);
    return true;
}
