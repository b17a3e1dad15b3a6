#pragma once

#include "model/collection.h"
#include "render/html/page.h"

/* The variant's primary results from run to run, with their lasting steps and what changed. */
void history_card(struct page *page, const struct subject *subject, const struct variant *variant,
                  bool is_one_of_several);
