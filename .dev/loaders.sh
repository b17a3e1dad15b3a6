#!/usr/bin/env bash
# Puts other OpenCL loaders than the system's into build-loaders/, where the tests of tracing find
# them. A folder with any other libOpenCL.so.1, such as Khronos's, may be added there by hand.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=.dev/build.sh
source .dev/build.sh

# add_loader NAME PACKAGE
add_loader() {
    local folder=$PWD/build-loaders/$1
    [[ ! -e $folder/libOpenCL.so.1 ]] || return 0

    rm -rf "$folder"
    quietly micromamba create --yes --prefix "$folder/conda" --override-channels \
        --channel conda-forge "$2"
    # The loader alone: conda's other libraries would displace the system's.
    find "$folder/conda" -name libOpenCL.so.1 -exec cp --dereference {} "$folder" \; -quit
    rm -r "$folder/conda"
    echo "Added $2"
}

if ! command -v micromamba >/dev/null; then
    echo "Skipped: the other loaders are conda-forge's, and there is no micromamba."
    exit 0
fi
add_loader cuda cuda-opencl
