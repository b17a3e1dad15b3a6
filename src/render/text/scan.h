#pragma once

#include "model/scan.h"
#include "render/formats.h"

void render_scan_text(const struct rendering *rendering, const struct scan *scan);
