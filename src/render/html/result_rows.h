#pragma once

#include "model/collection.h"
#include "render/html/bars.h"
#include "render/html/page.h"

/* The id of a result's row, for links. */
const char *result_anchor(struct page *page, const struct subject *subject,
                          const struct result *result);

/* A folded table of results, each with its range on a common axis; a row unfolds to its charts. */
void result_rows(struct page *page, const struct subject *subject, const struct result_group *group,
                 bool is_open);
