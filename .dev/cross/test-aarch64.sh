#!/usr/bin/env bash
# Cross-builds for aarch64 in build-aarch64/, and runs the tests that need no driver under QEMU.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=.dev/cross/common.sh
source .dev/cross/common.sh

build='build-aarch64'
deps=$PWD/$build/deps
libraries=$deps/usr/lib/aarch64-linux-gnu

# They are only unpacked, so the machine need not take on another architecture.
unpack_dependencies() {
    local package
    private_apt "$deps/apt" deb arm64 download libcjson1 libcjson-dev libcmocka0 libcmocka-dev \
        ocl-icd-libopencl1 ocl-icd-opencl-dev opencl-c-headers
    for package in "$deps"/apt/*.deb; do
        dpkg-deb --extract "$package" "$deps"
    done
    rm -r "$deps/apt"
    cat >"$build/deps.ini" <<END
[properties]
sys_root = '$deps'
pkg_config_libdir = '$libraries/pkgconfig'

[built-in options]
c_args = ['-isystem$deps/usr/include']
c_link_args = ['-L$libraries']
END
}

# A report must read the same on every processor.
expect_same_output() {
    cmp <(build/cllatency "$@") <(qemu-aarch64 "$build/cllatency" "$@")
}

.dev/install.sh build test aarch64
export QEMU_LD_PREFIX=/usr/aarch64-linux-gnu QEMU_SET_ENV=LD_LIBRARY_PATH=$libraries
[[ -e $build/deps.ini ]] || unpack_dependencies
cross_setup "$build" .dev/cross/aarch64.ini
build_in "$build"
test_in "$build" --suite unit --timeout-multiplier 10

build_in build
report=tests/data/format-1.json
build/cllatency report "$report" >/dev/null
expect_same_output report "$report" --verbose
expect_same_output report "$report" --format json
