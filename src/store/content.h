/* What a file holds, whatever its name. */
#pragma once

enum content {
    CONTENT_OTHER,
    CONTENT_REPORT,
    CONTENT_WORKLOAD,
    CONTENT_COMPRESSED,  /* It may be a report. */
    CONTENT_OTHER_OUTPUT /* JSON that cllatency made from reports. */
};

/* By what it claims to be, so a damaged report counts, as does one of a later format. Only a
 * regular file is read, and only its ends. */
enum content content_of(const char *path);
