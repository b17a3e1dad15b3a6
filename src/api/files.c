#include <stdlib.h>

#include "api/handles.h"
#include "base/os/file.h"
#include "compare/collection/collection.h"
#include "render/formats.h"
#include "reporter/json/report_file.h"
#include "store/writing.h"

void cll_report_destroy(cll_report *report)
{
    if (report)
        arena_release(&report->arena);
    free(report);
}

static MUST_CHECK bool load(cll_session *session, const char *path, cll_report **report)
{
    if (!path || !report)
        return FAIL(&session->error, ERROR_USAGE,
                    "cll_report_load needs a path and a place for the report");

    struct arena arena = {0};
    struct report loaded = {0};
    const bool is_loaded = report_load(&arena, path, &loaded, &session->error) &&
                           session_hand_out(session, &arena, &loaded, report);
    arena_release(&arena);
    return is_loaded;
}

cll_status cll_report_load(cll_session *session, const char *path, cll_report **report)
{
    if (report)
        *report = NULL;
    return session ? session_status(session, load(session, path, report)) : CLL_ERROR_USAGE;
}

static MUST_CHECK bool save(const cll_report *report, const char *path, const char *format_name,
                            struct error *error)
{
    if (!report || !path)
        return FAIL(error, ERROR_USAGE, "cll_report_save needs a report and a path");

    const struct format *format = format_json;
    if (format_name || format_of_path(INPUT_REPORTS, path))
        TRY(format_choose(INPUT_REPORTS, format_name, path, &format, error));

    struct arena scratch = {0};
    struct text content = {0};
    struct report copy = report->report;
    const struct rendering rendering = {.arena = &scratch, .out = &content};
    const struct collection collection =
        collection_of(&scratch, &(struct reports){&copy, 1, 1}, format->groups_runs);

    bool saved = format_render(format, &rendering, (struct render_input){&collection}, error);
    if (saved && format == format_json)
        saved = store_keep_earlier(&scratch, path, &copy, &(const char *){NULL}, error) &&
                file_replace(path, &content, error);
    else if (saved)
        saved = store_export(path, &content, false, error);

    text_release(&content);
    arena_release(&scratch);
    return saved;
}

cll_status cll_report_save(cll_session *session, const cll_report *report, const char *path,
                           const char *format)
{
    return session ? session_status(session, save(report, path, format, &session->error))
                   : CLL_ERROR_USAGE;
}
