#pragma once

#include "model/collection.h"
#include "render/html/page.h"

/* One launch on each device, split into its phases, and a table of the primary results. */
void side_by_side(struct page *page, const struct collection *collection);
