#pragma once

#include "analysis/collection/subjects.h"
#include "reporter/html/page.h"

/* A card for each experiment of a device. */
void experiment_cards(struct page *page, const struct subject *subject);
