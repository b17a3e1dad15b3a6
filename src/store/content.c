#include "store/content.h"

#include "base/os/file.h"
#include "model/comparison.h"
#include "model/report.h"
#include "reporter/json/parse.h"

/* Another tool may have indented a report beyond what the reader takes. */
#define LARGEST_INSPECTED_BYTES (4 * (size_t)REPORT_MAX_BYTES)

enum content content_of(const char *path)
{
    if (file_kind(path) != FILE_REGULAR)
        return CONTENT_OTHER;

    struct text bytes = {0};
    struct error unreadable;
    enum content content = CONTENT_OTHER;
    if (file_read(path, LARGEST_INSPECTED_BYTES, &bytes, &unreadable)) {
        if (json_claims_format(&bytes, REPORT_FORMAT))
            content = CONTENT_REPORT;
        else if (json_claims_format(&bytes, COMPARISON_FORMAT))
            content = CONTENT_COMPARISON;
    }
    text_release(&bytes);
    return content;
}
