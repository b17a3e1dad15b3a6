#!/usr/bin/env bash
# Installs the Debian packages that are listed under each GROUP in packages.txt and missing here.
# The group "run" also brings PoCL, but only to a machine that has no OpenCL driver.
set -euo pipefail
shopt -s nullglob

list="$(dirname "${BASH_SOURCE[0]}")/packages.txt"

has_driver() {
    local drivers=(/etc/OpenCL/vendors/*.icd)
    [[ ${#drivers[@]} -gt 0 || -n ${OCL_ICD_VENDORS:-} || -n ${OCL_ICD_FILENAMES:-} ]]
}

packages_of() {
    awk -v group="$1" '{ sub(/#.*/, "") } $1 == group { for (i = 2; i <= NF; i++) print $i }' "$list"
    if [[ $1 == run ]] && ! has_driver; then
        echo pocl-opencl-icd
    fi
}

# A package also counts as installed where another provides it, as a vendor's loader may.
installed_packages() {
    # shellcheck disable=SC2016 # The fields are dpkg's.
    dpkg-query --show --showformat='${db:Status-Status} ${Package} ${Provides}\n' |
        awk '$1 == "installed" { gsub(/\([^)]*\)|,/, ""); for (i = 2; i <= NF; i++) print $i }'
}

apt_get() {
    local as_root=()
    [[ $EUID -eq 0 ]] || as_root=(sudo)
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=600 -o Dpkg::Use-Pty=0 "$@" </dev/null >/dev/null
}

if [[ $# -eq 0 ]]; then
    echo "usage: $0 GROUP..." >&2
    exit 2
fi

mapfile -t wanted < <(for group in "$@"; do packages_of "$group"; done | sort -u)
[[ ${#wanted[@]} -gt 0 ]] || exit 0

if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This system has no apt, so nothing is installed. If a step fails, install what it" >&2
    echo "calls these Debian packages: ${wanted[*]}" >&2
    exit 0
fi

mapfile -t missing < <(comm -23 <(printf '%s\n' "${wanted[@]}") <(installed_packages | sort -u))
[[ ${#missing[@]} -gt 0 ]] || exit 0

if [[ $EUID -ne 0 ]] && ! command -v sudo >/dev/null; then
    echo "Packages are missing, and there is no sudo. As root, run:" >&2
    echo "  apt-get install ${missing[*]}" >&2
    exit 1
fi

echo "Installing ${missing[*]}" >&2
# The package index is refreshed only if the one at hand will not do.
if ! apt_get install --no-install-recommends --yes "${missing[@]}" 2>/dev/null; then
    apt_get update || true # One broken source need not be the one that these come from.
    apt_get install --no-install-recommends --yes "${missing[@]}"
fi
