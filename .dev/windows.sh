#!/usr/bin/env bash
# Cross-builds for Windows and tests the result under Wine, where it reaches the real PoCL.
# ./dev lint runs clang-tidy on the Windows-only sources.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

.dev/install.sh build mingw windows
.dev/cross/build-windows.sh
# The simulated driver stays a Linux library: Wine passes calls on to this machine's loader.
mapfile -t sim_sources < <(find tests/sim -name '*.c' ! -name virtual_clock.c ! -name disk.c)
cc -shared -fPIC -fvisibility=hidden -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 \
    -o build-windows/sim.so "${sim_sources[@]}" -pthread -ldl
# shellcheck source=.dev/cross/wine.sh
source .dev/cross/wine.sh
# One of these tests crashes a child on purpose, and Wine says so.
wine build-windows/tests/windows/test-windows.exe
CLLATENCY_EXE=$PWD/build-windows/cllatency.exe CLLATENCY_SIM=$PWD/build-windows/sim.so \
    python3 -B tests/windows/test_wine.py
