/* From a file's bytes to a JSON tree, within the limits of model/report.h. */
#pragma once

#include <cJSON.h>

#include "base/text.h"

/* Takes UTF-8, with or without a byte order mark, and UTF-16. May replace `bytes`. The error gives
 * line and column. The caller deletes the tree. */
MUST_CHECK bool json_parse(struct text *bytes, cJSON **tree, struct error *error);

/* Whether the text begins as an object and says "format": "FORMAT". It need not be whole or valid,
 * and may be of any size. May replace `bytes`. */
bool json_claims_format(struct text *bytes, const char *format);
