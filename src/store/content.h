/* What a file holds, whatever its name. */
#pragma once

enum content { CONTENT_OTHER, CONTENT_REPORT, CONTENT_COMPARISON };

/* By what it claims to be, so a damaged report counts, as does one of a later format. Only a
 * regular file is read. */
enum content content_of(const char *path);
