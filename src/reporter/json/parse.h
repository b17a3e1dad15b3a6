/* From a file's bytes to a JSON tree, within the limits of model/report.h. */
#pragma once

#include <cJSON.h>

#include "base/text.h"

/* Takes UTF-8, with or without a byte order mark, and UTF-16 with one. May replace `bytes`. The
 * error gives line and column. The caller deletes the tree. */
MUST_CHECK bool json_parse(struct text *bytes, cJSON **tree, struct error *error);
