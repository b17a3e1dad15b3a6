#!/usr/bin/env bash
# Tries the kernels and a sweep on as much of AMD's and Intel's GPU software as runs without a GPU.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=.dev/build.sh
source .dev/build.sh

.dev/install.sh build test vendors
build_in build
PYTHONPATH=tests/support /usr/bin/python3 -B -m unittest discover tests/vendors
