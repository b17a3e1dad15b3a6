/* What several reports, or several devices, show together. */
#pragma once

#include "base/text.h"
#include "render/wording/digest.h"

void markdown_digest(struct text *out, const struct digest *digest);

/* Without what it says of the reports as a whole. */
void markdown_digest_sections(struct text *out, const struct digest *digest);
