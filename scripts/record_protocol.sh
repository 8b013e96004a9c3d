#!/usr/bin/env bash
# Records the latest protocol's match in tests/protocol, and freezes this release's schemas in
# tests/schemas. It refuses a released protocol.
# usage: record_protocol.sh BUILD_DIR
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/released.sh
source scripts/released.sh
protocol=${latest[protocol]}
! is_released protocol || refuse "protocol $protocol is released, so its recording stays as it is."
require_new_version
tests=$1/tests/protocol_test
"$tests" --gtest_list_tests | grep -x "Protocol$protocol\\." >/dev/null ||
  refuse "$tests has no match to record for protocol $protocol."

mkdir -p "tests/schemas/release-$version"
for schema in proto/*.fbs; do
  sed -e '/^ *\/\//d' -e 's| *//.*||' "$schema" | cat -s | sed '1{/^$/d}' \
    >"tests/schemas/release-$version/$(basename "$schema")"
done

rm -f "tests/protocol/protocol-$protocol"/{messages.zst,values.txt,probabilities.txt}
PHALANX_RECORD_PROTOCOL=1 "$tests" --gtest_brief=1 --gtest_filter="Protocol$protocol.BothEndsWrite*"
# A change of the rules may have taken a kind of message out of the match.
"$tests" --gtest_brief=1
git status --short -- tests/protocol tests/schemas
