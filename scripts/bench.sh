#!/usr/bin/env bash
# Times Phalanx beside DetourCrowd, then at other sizes and on two threads, then its parts.
# usage: scripts/bench.sh BIN_DIR [--tick | --instructions]
# --tick leaves out the parts. --instructions only counts instructions, which noise cannot change.
set -euo pipefail
shopt -s nullglob
export LC_ALL=C
bin=${1:?usage: scripts/bench.sh BIN_DIR [--tick | --instructions]}
mode=${2:-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The number that follows a key in one line of JSON.
figure() { grep -oE "\"$1\":[0-9.e+-]+" <<<"$2" | head -n 1 | cut -d: -f2; }
calc() { awk "BEGIN { printf \"$1\", $2 }"; }
bench() { "$bin/phalanx" bench "$@" --json; }

# The difference between a short run and a longer one leaves out the march to contact.
count_instructions() {
  local scenario ticks result counts=() agent_ticks=()
  for scenario in field melee; do
    for ticks in 30 120; do
      result=$(valgrind -q --tool=callgrind --callgrind-out-file="$scratch/counts" \
        --toggle-collect='phalanx::World::Advance*' \
        "$bin/phalanx" bench "$scenario" --agents 10000 --ticks "$ticks" --json)
      counts[ticks]=$(awk '/^(summary|totals):/ { print $2; exit }' "$scratch/counts")
      agent_ticks[ticks]=$(($(figure mean_alive "$result") * ticks))
    done
    echo "$scenario: $(((counts[120] - counts[30]) / (agent_ticks[120] - agent_ticks[30])))" \
      "instructions per living agent per tick, at 10,000 agents"
  done
}

case $mode in
  --instructions) count_instructions && exit ;;
  --tick | '') ;;
  *) echo "bench: there is no option $mode; there are --tick and --instructions" >&2 && exit 2 ;;
esac

row() { printf '%-7s %8s %8s %8s %7s %7s %8s %7s  %s\n' "$@"; }
report() {
  row "$1" "$(figure agents "$2")" "$(figure threads "$2")" "$(figure ns_per_agent_tick "$2")" \
    "$(figure p50 "$2")" "$(figure p99 "$2")" \
    "$(calc %.2f "$(figure p99 "$2") / $(figure p50 "$2")")" "$(figure memory_bytes_per_agent "$2")" "${3:-}"
}

detour=$(figure ns_per_agent_tick "$("$bin/detour-crowd" --agents 10000)")
row '' agents threads ns/agent 'p50 ms' 'p99 ms' p99/p50 B/agent ''
row Detour 10000 1 "$detour" '' '' '' '' 'movement only'
declare -A base
for scenario in field melee; do
  base[$scenario]=$(bench "$scenario")
  one=$(figure ns_per_agent_tick "${base[$scenario]}")
  report "$scenario" "${base[$scenario]}" "$(calc %.1f "$detour / $one") times as fast as DetourCrowd"
  result=$(bench "$scenario" --threads 2)
  report "$scenario" "$result" "$(calc %.2f "$one / $(figure ns_per_agent_tick "$result")") times one thread"
  report "$scenario" "$(bench "$scenario" --ticks 450 --record "$scratch/$scenario.phr")" recording
  report "$scenario" "$(bench "$scenario" --agents 300000 --threads 2)"
  for agents in 10000 30000 100000 300000 1000000; do
    result=${base[$scenario]}
    ((agents == 100000)) || result=$(bench "$scenario" --agents "$agents")
    echo "$scenario $agents $(figure ns_per_agent_tick "$result")" >>"$scratch/points"
    ((agents == 100000)) || report "$scenario" "$result" \
      "$(calc %.2f "$(figure ns_per_agent_tick "$result") / $one") times the cost at 100000"
  done
done
for scenario in field melee; do printf '\n%s: %s\n' "$scenario" "${base[$scenario]}"; done
awk -f "$(dirname "$0")/cost_plot.awk" "$scratch/points" >"$bin/../cost.svg"
echo "The plot of cost against agents is $(realpath "$bin/../cost.svg")"

[[ $mode != --tick ]] || exit 0
echo
python3 "$(dirname "$0")/../bench/growth.py" "$bin"
for program in "$bin"/bench-*; do
  printf '\n%s\n' "${program##*/}"
  "$program"
done
