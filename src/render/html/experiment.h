#pragma once

#include "model/collection.h"
#include "render/html/page.h"

/* A card for each experiment of a device. */
void experiment_cards(struct page *page, const struct subject *subject);
