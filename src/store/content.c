#include "store/content.h"

#include <string.h>

#include "base/os/file.h"
#include "base/string.h"
#include "model/comparison.h"
#include "model/report.h"
#include "model/scan.h"

/* All members of a report but its devices are short. So in whatever order another tool has left
 * them, the one that names the format is near an end. */
enum { END_BYTES = 512 * 1024 };

static bool is_compressed(const struct text *bytes)
{
    /* gzip, xz, zstd, bzip2, lz4, zip and 7z. */
    static const char *const signatures[] = {"\x1F\x8B",    "\3757zXZ",   "\x28\xB5\x2F\xFD", "BZh",
                                             "\x04\"M\x18", "PK\x03\x04", "7z\xBC\xAF"};
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (string_starts_with(text_string(bytes), signatures[i]))
            return true;
    return false;
}

/* What is left is the same for UTF-8 and UTF-16, and for any indentation. */
static void keep_visible_ascii(struct text *bytes)
{
    size_t kept = 0;
    for (size_t i = 0; i < bytes->length; i++)
        if (bytes->bytes[i] > ' ' && bytes->bytes[i] <= '~')
            bytes->bytes[kept++] = bytes->bytes[i];
    text_truncate(bytes, kept);
}

/* Inside a string the quotes would be escaped, so only a member can match. */
static enum content content_of_json(const char *json)
{
    static const char *const outputs[] = {"\"format\":\"" COMPARISON_FORMAT "\"",
                                          "\"format\":\"" SCAN_FORMAT "\"", "\"benchmarks\":[",
                                          "\"traceEvents\":["};
    if (*json != '{')
        return CONTENT_OTHER;
    if (strstr(json, "\"format\":\"" REPORT_FORMAT "\""))
        return CONTENT_REPORT;
    if (strstr(json, "\"format\":\"" WORKLOAD_FORMAT "\""))
        return CONTENT_WORKLOAD;

    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        if (strstr(json, outputs[i]))
            return CONTENT_OTHER_OUTPUT;
    return CONTENT_OTHER;
}

enum content content_of(const char *path)
{
    struct text bytes = {0};
    enum content content = CONTENT_OTHER;
    if (file_kind(path) == FILE_REGULAR && file_read_ends(path, END_BYTES, &bytes)) {
        const bool is_packed = is_compressed(&bytes);
        keep_visible_ascii(&bytes);
        content = is_packed ? CONTENT_COMPRESSED : content_of_json(text_string(&bytes));
    }

    text_release(&bytes);
    return content;
}
