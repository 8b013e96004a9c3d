#!/usr/bin/env bash
# Records the golden battles under the latest rules. Those of earlier rules stay as they are.
# usage: golden.sh MAKER
set -euo pipefail
cd "$(dirname "$0")/.."
rules=$(sed -n 's/.*kLatest = \([0-9]*\);.*/\1/p' shared/sim/rules.h)
folder=tests/golden/replays/rules-$rules
mkdir -p "$folder"
for battle in tests/golden/battles/*.toml; do
  "$1" "$battle" "$folder/$(basename "$battle" .toml).phr"
done
git status --short -- "$folder"
