#!/usr/bin/env bash
# Cross-builds for 64-bit Windows with MinGW-w64, in build-windows/.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=.dev/cross/common.sh
source .dev/cross/common.sh

build='build-windows'
deps=$build/deps
tools=x86_64-w64-mingw32

# write_pkg_config NAME LIBRARIES [FLAGS]
write_pkg_config() {
    cat >"$deps/lib/$1.pc" <<END
prefix=\${pcfiledir}/..
Name: $1
Description: $1 for the cross build
Version: 0
Cflags: -I\${prefix}/include -I\${prefix}/include/cjson ${3:-}
Libs: -L\${prefix}/lib $2
END
}

build_cjson() {
    private_apt "$deps/apt" deb-src all source --download-only cjson
    dpkg-source --no-check --no-copy --extract "$deps"/apt/*.dsc "$deps/cjson" >/dev/null
    rm -r "$deps/apt"
    cp "$deps/cjson/cJSON.h" "$deps/include/cjson"
    "$tools-gcc" -O2 -DENABLE_LOCALES -DCJSON_HIDE_SYMBOLS -c "$deps/cjson/cJSON.c" \
        -o "$deps/lib/cJSON.o"
    "$tools-ar" rcs "$deps/lib/libcjson.a" "$deps/lib/cJSON.o"
    write_pkg_config libcjson -lcjson -DCJSON_HIDE_SYMBOLS
}

make_opencl_import_library() {
    cp -r /usr/include/CL "$deps/include"
    echo EXPORTS >"$deps/lib/OpenCL.def"
    grep -oE '^cl[A-Z][A-Za-z0-9]+' /usr/include/CL/cl.h | sort -u >>"$deps/lib/OpenCL.def"
    "$tools-dlltool" --input-def "$deps/lib/OpenCL.def" --dllname OpenCL.dll \
        --output-lib "$deps/lib/libOpenCL.dll.a" --temp-prefix "$deps/lib/stub"
    write_pkg_config OpenCL -lOpenCL
}

.dev/install.sh build mingw
if [[ ! -e $build/deps.ini ]]; then
    rm -rf "$build"
    mkdir -p "$deps/include/cjson" "$deps/lib"
    build_cjson
    make_opencl_import_library
    printf "[properties]\npkg_config_libdir = '%s'\n" "$PWD/$deps/lib" >"$build/deps.ini"
fi
cross_setup "$build" .dev/cross/windows.ini -Dbuildtype=custom -Ddebug=false -Doptimization=2 \
    -Dstrip=true -Dprefix=/ -Dlibdir=lib
build_in "$build"
