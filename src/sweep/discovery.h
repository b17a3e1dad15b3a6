#pragma once

#include "sweep/sweep.h"
