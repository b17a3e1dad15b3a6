#!/bin/sh
# usage: nightly.sh REPORTS TEXTFILES [OPTION OF RUN]...
reports=$1 textfiles=$2
shift 2

# A run that fails is exported too, so that the dashboard shows it.
status=0
cllatency run --no-raw -o "$reports/" "$@" >/dev/null || status=$?
cllatency report "$reports" -o "$reports/index.html" || status=$?
cllatency report "$reports" -o "$textfiles/cllatency.prom" || status=$?
exit $status
