#pragma once

#include "analysis/results.h"
