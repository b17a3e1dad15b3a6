#pragma once

#include "render/html/page.h"

/* When each queue ran and when it stood idle, from the events themselves. */
void event_lanes_figure(struct page *page, const struct device_report *device,
                        const struct event_table *table);
