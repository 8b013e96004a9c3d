#!/usr/bin/env bash
# Records the golden battles under the latest rules, and the latest protocol unless that is
# released. Those of earlier rules and protocols stay as they are.
# usage: golden.sh BUILD_DIR
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/released.sh
source scripts/released.sh
rules=${latest[rules]}
! is_released rules ||
  refuse "rules $rules are released, so their battles stay as they are. Raise Rules::kLatest first."
require_new_version
folder=tests/golden/replays/rules-$rules
mkdir -p "$folder"
# The scenarios name no rules, so that the same files serve every version.
export PHALANX_RULES=latest
for battle in tests/golden/battles/*.toml; do
  name=$(basename "$battle" .toml)
  replay=$folder/$name.phr
  "$1/tests/golden_maker" "$battle" "$replay"
  # One keyframe of a large battle would outweigh all the other files.
  if [[ $name == large_* ]]; then
    "$1/bin/phalanx" replay strip "$replay" -o "$replay.stripped" --force
    mv "$replay.stripped" "$replay"
  fi
done

# Figures are large, so the packs have only the smallest.
bare=()
for unit in swordsman spearman archer cavalry mage hero; do bare+=(--set "units.$unit.model=none"); done
rm -rf "tests/golden/packs/rules-$rules"
"$1/bin/phalanx" content build tests/golden/battles/mission.toml "${bare[@]}" -o "tests/golden/packs/rules-$rules"

# A standard scenario, its agents (0 for its own number) and the ticks to play.
while read -r name agents ticks; do
  options=(--ticks "$ticks" --json)
  ((agents == 0)) || options+=(--agents "$agents")
  echo "$name $agents $ticks $("$1/bin/phalanx" run "$name" "${options[@]}" | grep -oP '"hash":"\K\w+')"
done >"tests/golden/runs/rules-$rules.txt" <<'RUNS'
demo 0 600
skirmish 0 2400
siege 3000 1200
field 5000 400
melee 5000 300
cannae 2000 2400
march 5000 600
horde 0 3000
RUNS

scripts/record_journal.sh "$1"
git status --short -- tests/golden

is_released protocol || scripts/record_protocol.sh "$1"
