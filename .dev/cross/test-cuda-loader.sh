#!/usr/bin/env bash
# Runs the end-to-end tests under the loader that ships with CUDA, which derives from Khronos's.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=.dev/build.sh
source .dev/build.sh

folder=$PWD/build-cuda-loader

if [[ ! -e $folder/libOpenCL.so.1 ]]; then
    if ! command -v micromamba >/dev/null; then
        echo "Skipped: CUDA's loader is conda-forge's cuda-opencl, and there is no micromamba."
        exit 0
    fi
    rm -rf "$folder"
    quietly micromamba create --yes --prefix "$folder/conda" --override-channels \
        --channel conda-forge cuda-opencl
    # The loader alone: conda's other libraries would displace the system's.
    cp --dereference "$folder"/conda/targets/*/lib/libOpenCL.so.1 "$folder"
    rm -r "$folder/conda"
fi

.dev/install.sh build test
build_in build
export LD_LIBRARY_PATH=$folder
if [[ $(ldd build/src/worker/cllatency-worker) != *"$folder/libOpenCL.so.1"* ]]; then
    echo "The worker does not pick up $folder/libOpenCL.so.1." >&2
    exit 1
fi
# This loader ignores OPENCL_LAYERS, so the tracer can only be preloaded.
CLLATENCY_TEST_NO_LAYERS=1 test_in build --suite e2e --suite input --timeout-multiplier 5
