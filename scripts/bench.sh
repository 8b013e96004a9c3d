#!/usr/bin/env bash
# Times Phalanx beside DetourCrowd, in CPU time on one thread, then
# runs the benchmarks of the parts.
# usage: scripts/bench.sh BIN_DIR [OPTION...], where the options go to `phalanx bench`.
set -euo pipefail
shopt -s nullglob
export LC_ALL=C
bin=${1:?usage: scripts/bench.sh BIN_DIR [OPTION...]}
shift

# The number that follows a key in one line of JSON.
figure() { grep -oE "\"$1\":[0-9.e+-]+" <<<"$2" | head -n 1 | cut -d: -f2; }

row() { printf '%-22s %8s %20s %9s %9s\n' "$@"; }

row '' agents 'ns per agent-tick' engaged faster
detour=$("$bin/detour-crowd" --agents 10000)
detour_ns=$(figure ns_per_agent_tick "$detour")
row 'DetourCrowd' "$(figure agents "$detour")" "$detour_ns" '' ''

for scenario in field melee; do
  result=$("$bin/phalanx" bench "$scenario" --agents 100000 --threads 1 --json "$@")
  ns=$(figure cpu_ns_per_agent_tick "$result")
  row "Phalanx, $scenario" "$(figure agents "$result")" "$ns" \
    "$(awk "BEGIN { printf \"%.0f%%\", 100 * $(figure engaged_share "$result") }")" \
    "$(awk "BEGIN { printf \"%.1fx\", $detour_ns / $ns }")"
done
echo 'DetourCrowd only moves its agents. Phalanx also thinks, fights, animates and hashes.'

for program in "$bin"/bench-*; do
  printf '\n%s\n' "${program##*/}"
  "$program"
done
