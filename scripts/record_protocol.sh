#!/usr/bin/env bash
# Records the latest protocol's match in tests/protocol, and freezes this release's schemas in
# tests/schemas. It refuses a protocol that golden.sh lists as released.
# usage: record_protocol.sh BUILD_DIR
set -euo pipefail
cd "$(dirname "$0")/.."
protocol=$(sed -n 's/.*kProtocolVersion = \([0-9]*\);.*/\1/p' shared/stream/protocol_range.h)
released=$(sed -n 's/^released_protocol=\([0-9]*\).*/\1/p' scripts/golden.sh)
if ((protocol <= ${released:?})); then
  echo "record_protocol: protocol $protocol is released, so its recording stays as it is." >&2
  exit 2
fi
tests=$1/tests/protocol_test
if ! "$tests" --gtest_list_tests | grep -x "Protocol$protocol\\." >/dev/null; then
  echo "record_protocol: $tests has no match to record for protocol $protocol." >&2
  exit 2
fi

release=$(sed -n 's/^project(Phalanx VERSION \([0-9]*\.[0-9]*\).*/\1/p' CMakeLists.txt)
mkdir -p "tests/schemas/release-$release"
for schema in proto/*.fbs; do
  sed -e '/^ *\/\//d' -e 's| *//.*||' "$schema" | cat -s | sed '1{/^$/d}' \
    >"tests/schemas/release-$release/$(basename "$schema")"
done

rm -f "tests/protocol/protocol-$protocol"/{messages.zst,values.txt,probabilities.txt}
PHALANX_RECORD_PROTOCOL=1 "$tests" --gtest_brief=1 --gtest_filter="Protocol$protocol.BothEndsWrite*"
# A change of the rules may have taken a kind of message out of the match.
"$tests" --gtest_brief=1
git status --short -- tests/protocol tests/schemas
