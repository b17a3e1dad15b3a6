#pragma once

#include "plan/planner.h"
