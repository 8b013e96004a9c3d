#!/usr/bin/env bash
# Checks that the folders of shared/sim include one way, and that only the schedule and the standard
# registry include the code of earlier rules. usage: check_layers.sh [ROOT]
set -euo pipefail
cd "${1:-$(dirname "$0")/..}"

# Each folder may include itself and those before it. "." is the files directly in shared/sim.
layers=(content core agents spatial nav root_motion crowd animation vision squads combat ai match script legacy .)
declare -A rank=()
for i in "${!layers[@]}"; do rank[${layers[i]}]=$i; done

status=0
refuse() {
  echo "$1"
  status=1
}

while IFS=: read -r file line header; do
  header=${header#*\"sim/}
  header=${header%\"*}
  from=${file#shared/sim/} to=$header
  if [[ $from == */* ]]; then from=${from%%/*}; else from=.; fi
  if [[ $to == */* ]]; then to=${to%%/*}; else to=.; fi
  if [[ $to == legacy ]]; then
    [[ $file =~ ^shared/sim/(legacy/|schedule.cc|standard_registry.cc) ]] ||
      refuse "$file:$line: current code may not include sim/legacy"
  elif [[ $file != shared/sim/* ]]; then
    continue
  elif [[ ! -v rank[$from] || ! -v rank[$to] ]]; then
    refuse "$file:$line: give the folder a place among the layers in scripts/check_layers.sh"
  elif ((${rank[$to]} > ${rank[$from]})); then
    refuse "$file:$line: sim/$from may not include sim/$header"
  fi
done < <(
  grep -rn --include='*.cc' --include='*.h' '^#include "sim/' shared/sim
  grep -rn --include='*.cc' --include='*.h' --exclude-dir={build,tests,sim} '^#include "sim/legacy/' . | cut -c3-
)
exit "$status"
