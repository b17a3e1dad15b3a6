/* The formats other than text and JSON. docs/exports.md describes them. */
#pragma once

#include "reporter/formats.h"

void render_csv(const struct rendering *rendering, const struct reports *reports);
void render_samples_csv(const struct rendering *rendering, const struct reports *reports);
void render_events_csv(const struct rendering *rendering, const struct reports *reports);
void render_markdown(const struct rendering *rendering, const struct reports *reports);
void render_chrome_trace(const struct rendering *rendering, const struct reports *reports);
void render_gbench(const struct rendering *rendering, const struct reports *reports);
void render_html(const struct rendering *rendering, const struct reports *reports);
