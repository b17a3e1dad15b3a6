#pragma once

#include "base/os/machine.h"
