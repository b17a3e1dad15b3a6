#pragma once

#include "base/os/clock.h"
