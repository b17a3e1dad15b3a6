#pragma once

#include "model/summary.h"
#include "render/html/page.h"

/* The answer and the totals of a trace, inside a card. Nothing for any other device. */
void trace_page_lead(struct page *page, const struct device_summary *summary);
