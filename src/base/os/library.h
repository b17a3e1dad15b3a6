#pragma once

#include "base/os/process.h"
