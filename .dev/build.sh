# shellcheck shell=bash
# Functions for ./dev and .ci/run. Each takes a build folder first.

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) || {
        echo "$output" >&2
        return 1
    }
}

# configure FOLDER [MESON_OPTION...]: the options count only for a new folder.
configure() {
    if [[ -e $1/build.ninja ]]; then
        quietly ninja -C "$1" build.ninja
    else
        quietly meson setup "$@"
    fi
}

# build_in FOLDER [MESON_OPTION...]
build_in() {
    echo "Building in $1/"
    configure "$@" && quietly ninja -C "$1"
}

# build_sanitized_in FOLDER
build_sanitized_in() {
    build_in "$1" --werror -Doptimization=0 -Db_sanitize=address,undefined -Db_lundef=false \
        -Dc_args="-fsanitize=float-cast-overflow -fno-sanitize-recover=all"
}

# test_in FOLDER [OPTION_OF_MESON_TEST...]
test_in() {
    local status=0
    rm -f "$1/meson-logs/testlog.json"
    meson test --no-rebuild --print-errorlogs -C "$@" || status=$?
    python3 .dev/tally.py "$1"
    return $status
}
