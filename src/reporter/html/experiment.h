#pragma once

#include "reporter/html/subjects.h"

/* A card for each experiment of a device. */
void experiment_cards(struct page *page, const struct subject *subject);
