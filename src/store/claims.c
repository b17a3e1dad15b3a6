#include "store/claims.h"

#include "base/os/file.h"
#include "base/string.h"
#include "render/formats.h"
#include "store/writing.h"

bool path_is_standard_output(const char *path)
{
    return !path || string_equal(path, "-");
}

static MUST_CHECK bool add_output(struct claims *claims, const char *path, struct error *error)
{
    FOR_EACH (const char *, input, &claims->inputs)
        if (file_is_same(path, *input))
            return FAIL(error, ERROR_USAGE, "%s would replace the input %s; name another file",
                        path, string_equal(*input, "-") ? "on standard input" : *input);

    FOR_EACH (const char *, output, &claims->outputs) {
        const bool are_streams =
            file_kind(path) == FILE_STREAM && file_kind(*output) == FILE_STREAM;
        if (!are_streams && file_is_same(path, *output))
            return FAIL(error, ERROR_USAGE, "the outputs %s and %s are the same; name another",
                        *output, path);
    }

    LIST_PUSH(claims->arena, &claims->outputs, path);
    return arena_check(claims->arena, error);
}

bool claim_file(struct claims *claims, const char *path, struct error *error)
{
    if (path_is_standard_output(path))
        return true;
    TRY(add_output(claims, path, error));
    return file_check_writable(path, error);
}

bool claim_export(struct claims *claims, const char *path, struct error *error)
{
    if (path_is_standard_output(path))
        return true;
    TRY(store_check_export(path, error));
    return claim_file(claims, path, error);
}

bool claim_destination(struct claims *claims, const char *destination, struct error *error)
{
    if (path_is_standard_output(destination))
        return true;

    if (destination_is_folder(destination)) {
        TRY(folder_create(destination, error));
        TRY(add_output(claims, destination, error));
        return file_check_writable(path_join(claims->arena, destination, ".report.json"), error);
    }

    const struct format *promised = format_of_path(INPUT_REPORTS, destination);
    TRY(claim_file(claims, destination, error));
    if (promised && promised != format_json)
        return FAIL(error, ERROR_USAGE,
                    "%s: a report is saved as JSON. Save report.json, then use: cllatency report "
                    "report.json -o %s",
                    destination, destination);
    return true;
}
