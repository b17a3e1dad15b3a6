#!/usr/bin/env bash
# The slow checks of ./dev test --all: sanitizers, another loader, another processor, Windows, other
# vendors' GPU software, and installing. Name some of `known` to run only those.
set -uo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
# shellcheck source=.dev/build.sh
source .dev/build.sh

known=(sanitizers loader aarch64 windows vendors install)

check_under_sanitizers() (
    set -e
    .dev/install.sh build test
    build_sanitized_in build-sanitized
    test_in build-sanitized --timeout-multiplier 5
)

check_installing() (
    set -e
    .dev/install.sh build mingw windows package install
    bash .dev/package.sh
    # shellcheck source=.dev/cross/wine.sh
    source .dev/cross/wine.sh
    python3 -B tests/install/test_install.py
    python3 -B tests/install/test_zip.py
)

checks=("$@")
[[ $# -gt 0 ]] || checks=("${known[@]}")
failed=()
for check in "${checks[@]}"; do
    echo "== $check"
    case $check in
    sanitizers) check_under_sanitizers ;;
    loader) bash .dev/cross/test-cuda-loader.sh ;;
    aarch64) bash .dev/cross/test-aarch64.sh ;;
    windows) bash .dev/windows.sh ;;
    vendors) bash .dev/vendors.sh ;;
    install) check_installing ;;
    *) echo "There is no such check; choose from: ${known[*]}" >&2 && false ;;
    esac
    # shellcheck disable=SC2181 # After ||, `set -e` would have no effect inside a check.
    [[ $? -eq 0 ]] || failed+=("$check")
done

if [[ ${#failed[@]} -gt 0 ]]; then
    echo "portability: failed: ${failed[*]}"
    exit 1
fi
echo "portability: nothing failed"
