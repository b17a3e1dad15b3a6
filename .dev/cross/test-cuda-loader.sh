#!/usr/bin/env bash
# Runs the end-to-end tests under the loader that ships with CUDA, which derives from Khronos's.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=.dev/build.sh
source .dev/build.sh

folder=$PWD/build-loaders/cuda
bash .dev/loaders.sh
[[ -e $folder/libOpenCL.so.1 ]] || exit 0

.dev/install.sh build test
build_in build
export LD_LIBRARY_PATH=$folder
if [[ $(ldd build/src/worker/cllatency-worker) != *"$folder/libOpenCL.so.1"* ]]; then
    echo "The worker does not pick up $folder/libOpenCL.so.1." >&2
    exit 1
fi
test_in build --suite e2e --suite input --timeout-multiplier 5
