#pragma once

#include "base/text.h"
#include "model/shape.h"

/* Plain ASCII, so that a tool which guesses another encoding does it no harm. */
void json_write(struct text *out, const struct shape *shape, const void *object);

/* With its quotes; NULL is null. */
void json_write_string(struct text *out, const char *string);

/* What is not finite is null. */
