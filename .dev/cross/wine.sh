# shellcheck shell=bash
# Sourced. Gives Wine a prefix of its own, which goes when the script ends, with all that runs in it.

WINEPREFIX=$(mktemp -d)
export WINEPREFIX WINEDEBUG=-all LC_ALL=C.UTF-8
# No add-on is fetched, and no menu entry or window is made.
export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe=' DISPLAY=
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT

wineserver --persistent
wine winecfg -v win10 >"$WINEPREFIX/setup.log" 2>&1 || cat "$WINEPREFIX/setup.log" >&2
