#pragma once

#include "model/collection.h"
#include "render/html/page.h"

/* Each result against the factors that vary. */
void scan_card(struct page *page, const struct subject *subject, bool is_one_of_several);
