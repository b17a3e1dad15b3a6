#include "store/reading.h"

#include "base/os/file.h"
#include "base/os/machine.h"
#include "base/string.h"
#include "reporter/json/report_file.h"
#include "store/content.h"
#include "store/keeping.h"
#include "store/writing.h"

/* Why an entry of a folder is passed over. */
enum omission {
    OMIT_FOLDER,
    OMIT_PARTIAL,
    OMIT_REPLACED,
    OMIT_OUTPUT,
    OMIT_OTHER,
    OMIT_OTHER_SIDE,
    OMIT_COPY,
    OMIT_NOTHING,
};

static const char *const omission_reasons[] = {
    [OMIT_FOLDER] = "folders are not searched",
    [OMIT_PARTIAL] = "an unfinished run does not count",
    [OMIT_REPLACED] = "another report has replaced it",
    [OMIT_OUTPUT] = "a comparison, a ranking, a workload or an export is no report",
    [OMIT_OTHER] = "no report",
    [OMIT_OTHER_SIDE] = "it is the other side",
    [OMIT_COPY] = "a copy of a report counts once",
};

LIST_TYPE(fingerprints, uint64_t);

struct folder {
    const struct reading *reading;
    struct keeper *keeper;
    struct fingerprints taken;
    struct strings omitted[OMIT_NOTHING];
};

/* The content decides. A name that promises a report only keeps a broken one from being missed. */
static enum omission find_omission(const char *path)
{
    if (file_kind(path) == FILE_FOLDER)
        return OMIT_FOLDER;
    if (string_ends_with_any_case(path, PARTIAL_SUFFIX))
        return OMIT_PARTIAL;
    if (string_ends_with_any_case(path, REPLACED_SUFFIX))
        return OMIT_REPLACED;

    /* Editors, file managers and writers at work leave these. */
    if (path_name(path)[0] == '.' && !string_ends_with_any_case(path, ".json"))
        return OMIT_OTHER;

    const enum content content = content_of(path);
    if (content == CONTENT_OTHER_OUTPUT || content == CONTENT_WORKLOAD)
        return OMIT_OUTPUT;

    const bool promises_report =
        string_ends_with_any_case(path, ".json") ||
        (content == CONTENT_COMPRESSED && string_contains_any_case(path_name(path), ".json."));
    if (content == CONTENT_REPORT || (promises_report && path_name(path)[0] != '.'))
        return OMIT_NOTHING;
    return OMIT_OTHER;
}

static void take_unless_copy(struct folder *folder, struct arena *own, struct report report)
{
    struct arena *arena = folder->reading->arena;
    const uint64_t fingerprint = report_fingerprint_with_choices(own, &report);
    FOR_EACH (const uint64_t, taken, &folder->taken) {
        if (*taken == fingerprint) {
            LIST_PUSH(arena, &folder->omitted[OMIT_COPY], report.file);
            return;
        }
    }

    LIST_PUSH(arena, &folder->taken, fingerprint);
    keeper_add(folder->keeper, own, report);
}

static MUST_CHECK bool read_file(struct folder *folder, const char *path, struct error *error)
{
    struct arena own = {0};
    struct report report;
    const bool loaded = report_load(&own, path, &report, error);
    report.file = path;
    if (loaded)
        take_unless_copy(folder, &own, report);
    arena_release(&own);
    return loaded;
}

static MUST_CHECK bool read_entry(struct folder *folder, const char *path, struct error *error)
{
    /* A pipe would be waited on for ever. */
    if (file_kind(path) == FILE_STREAM)
        return FAIL(error, ERROR_FILE, "%s is no regular file", path);
    if (content_of(path) == CONTENT_COMPRESSED)
        return FAIL(error, ERROR_FILE, "%s is compressed; unpack it", path);
    return read_file(folder, path, error);
}

static MUST_CHECK bool account_for(struct folder *folder, const char *path, struct error *error)
{
    const struct reading *reading = folder->reading;
    enum omission omission = find_omission(path);
    if (omission == OMIT_NOTHING || omission == OMIT_PARTIAL || omission == OMIT_REPLACED)
        LIST_PUSH(reading->arena, reading->inputs, path);
    if (omission == OMIT_NOTHING && reading->except && file_is_same(reading->except, path))
        omission = OMIT_OTHER_SIDE;

    if (omission != OMIT_NOTHING) {
        LIST_PUSH(reading->arena, &folder->omitted[omission], path);
        return true;
    }
    if (read_entry(folder, path, error))
        return true;

    LIST_PUSH(reading->arena, reading->problems, arena_copy(reading->arena, error->message));
    return error->kind == ERROR_FILE;
}

static MUST_CHECK bool read_folder(struct folder *folder, const char *path, struct error *error)
{
    const struct reading *reading = folder->reading;
    struct arena *arena = reading->arena;
    const size_t problems_before = reading->problems->count;
    struct strings entries = {0};
    TRY(folder_list(arena, path, &entries, error));
    FOR_EACH (const char *, entry, &entries)
        TRY(account_for(folder, *entry, error));

    for (size_t omission = 0; omission < OMIT_NOTHING; omission++)
        if (folder->omitted[omission].count > 0)
            LIST_PUSH(arena, reading->notes,
                      arena_format(arena, "Passed over (%s): %s", omission_reasons[omission],
                                   strings_join(arena, &folder->omitted[omission], ", ")));

    if (folder->taken.count == 0 && reading->problems->count == problems_before &&
        folder->omitted[OMIT_OTHER_SIDE].count == 0)
        return FAIL(error, ERROR_FILE,
                    "%s: the folder holds no .json file, nor any other report%s%s", path,
                    entries.count > 0 ? "\n" : "", strings_join(arena, reading->notes, "\n"));
    return true;
}

bool store_read(const struct reading *reading, struct strings paths, struct reports *reports,
                struct error *error)
{
    struct keeper keeper = {reading, reports};
    FOR_EACH (const char *, path, &paths) {
        struct folder folder = {reading, &keeper};
        if (file_kind(*path) == FILE_FOLDER) {
            TRY(read_folder(&folder, *path, error));
        } else {
            LIST_PUSH(reading->arena, reading->inputs, *path);
            TRY(read_file(&folder, *path, error));
        }
    }

    /* The parser's tree may have taken a gigabyte, which would be kept beside the output. */
    machine_trim_heap();
    return keeper_finish(&keeper, error);
}
