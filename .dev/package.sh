#!/usr/bin/env bash
# Makes the packages of a release in dist/: a source archive, a .deb, and a .zip for Windows.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
# shellcheck source=.dev/build.sh
source .dev/build.sh

if [[ $# -gt 0 ]]; then
    echo "usage: ./dev package" >&2
    exit 2
fi

version=$(sed -n "s/^  version: '\(.*\)',$/\1/p" meson.build)
name=cllatency-$version
dist=$PWD/dist
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
umask 022

# What Git tracks, as it is on disk; in an unpacked archive, all that is not made by a build.
list_sources() {
    if [[ -e .git ]]; then
        git ls-files -z
    else
        find . \( -path './build*' -o -path ./dist -o -path ./reports -o -name __pycache__ \) \
            -prune -o -type f -printf '%P\0' | sort -z
    fi
}

make_source_archive() {
    list_sources | tar --create --null --files-from=- --transform="s,^,$name/,S" \
        --owner=0 --group=0 --numeric-owner --mode=go=rX --mtime="@$SOURCE_DATE_EPOCH" |
        gzip --no-name --best >"$work/$name.tar.gz"
}

# From the archive, which proves that whole.
make_deb() (
    tar --extract --file "$work/$name.tar.gz" --directory "$work"
    cd "$work/$name"
    cp -r data/packaging/debian .
    cp LICENSE debian/copyright
    cat >debian/changelog <<END
cllatency ($version) unstable; urgency=medium

  * Release $version.

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date --utc --rfc-email -d "@$SOURCE_DATE_EPOCH")
END
    quietly dpkg-buildpackage --build=binary --no-sign
)

make_zip() {
    local folder=$name-windows-x86_64
    .dev/cross/build-windows.sh
    quietly meson install -C build-windows --no-rebuild --destdir "$work/$folder"
    # Both are linked in, and their licences ask to go along.
    cp build-windows/deps/cjson/LICENSE "$work/$folder/share/doc/cllatency/LICENSE-cJSON"
    cp /usr/share/doc/mingw-w64-common/copyright \
        "$work/$folder/share/doc/cllatency/LICENSE-MinGW-w64"
    (cd "$work" && zip --quiet --recurse-paths -X "$folder.zip" "$folder")
}

.dev/install.sh build mingw package
if [[ -z ${SOURCE_DATE_EPOCH:-} && -e .git ]]; then
    SOURCE_DATE_EPOCH=$(git log -1 --format=%ct)
fi
export SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(date +%s)}
make_source_archive
echo "Building the .deb"
make_deb
make_zip

mkdir -p "$dist"
echo '*' >"$dist/.gitignore"
cd "$work"
packages=("$name.tar.gz" cllatency_*.deb ./*.zip)
sha256sum "${packages[@]#./}" >"$dist/SHA256SUMS"
mv "${packages[@]}" "$dist"
printf 'dist/%s\n' "${packages[@]#./}" SHA256SUMS
