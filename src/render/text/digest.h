#pragma once

#include "render/formats.h"

/* What several reports show together. False if that is nothing, and each has to speak for itself.
 */
bool text_digest(const struct rendering *rendering, const struct collection *collection);
