#pragma once

#include "analysis/statistics/statistics.h"
