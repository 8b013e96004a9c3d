#!/usr/bin/env bash
# Records 30 minutes of 10,000 agents and 8 steered heroes, and measures seeking, verifying and
# stripping. It takes some minutes. usage: long_replay.sh BIN_DIR FOLDER [STEP...]
set -euo pipefail
phalanx=$(cd "$1" && pwd)/phalanx
mkdir -p "$2"
cd "$2"
shift 2
(($#)) || set -- record seek verify strip export

# Ordinary agents fall in the first minutes. The spearmen are tough enough to fight to the end,
# and nobody routs.
write_scenario() {
  echo 'rules = 2
rout_morale = 0
break_share = 0
time_limit = 1800
fog = true
map.size = [400, 300]
units.spearman.health = 10000'
  local team x facing unit back count
  while read -r team x facing; do
    for _ in 1 2 3 4; do printf '[[slot]]\nteam = "%s"\nhero = "hero"\nrespawn = 10\n' "$team"; done
    while read -r unit back count; do
      printf '[[army]]\nteam = "%s"\nunit = "%s"\ncount = %d\nat = [%d, 150]\nfacing = %d\ncolumns = 150\n' \
        "$team" "$unit" "$count" $((facing ? x + back : x - back)) "$facing"
    done <<<$'cavalry 0 296\nswordsman 12 1620\narcher 22 600\nspearman 38 2480'
  done <<<$'red 180 0\nblue 220 180'
}

# Each hero's stick moves on every tick, and it presses a button every two seconds or so.
write_orders() {
  awk 'BEGIN {
    srand(1)
    for (tick = 1; tick <= 54000; ++tick) for (slot = 0; slot < 8; ++slot) {
      yaw[slot] += (rand() - 0.5) * 0.4
      printf "{\"tick\":%d,\"slot\":%d,\"command\":\"input\",\"x\":%.4f,\"y\":%.4f,\"buttons\":%d}\n",
        tick, slot, cos(yaw[slot]), sin(yaw[slot]), rand() < 1 / 60 ? 2 ^ int(rand() * 7) : 0
    }
  }'
}

for step; do
  case $step in
    record)
      write_scenario >long.toml
      write_orders >orders.jsonl
      "$phalanx" run long.toml --orders orders.jsonl --record long.phr --force --json | tee recorded.json
      ;;
    seek) # Each of these is as far from a keyframe as a tick can be.
      for tick in 449 899 1349 2699 13499 26999 40499 53999; do
        TIMEFORMAT="seek to tick $tick on one thread: %2R s"
        time "$phalanx" replay state long.phr --tick "$tick" --threads 1 >/dev/null
      done
      ;;
    verify | verify-[12])
      for threads in 1 2; do
        [[ $step == verify || $step == "verify-$threads" ]] || continue
        TIMEFORMAT="verify on $threads threads: %1R s (%1U s of CPU)"
        time "$phalanx" replay verify long.phr --threads "$threads"
      done
      ;;
    strip)
      "$phalanx" replay strip long.phr -o stripped.phr --force
      "$phalanx" replay info stripped.phr
      ;;
    export)
      "$phalanx" replay commands long.phr >exported.jsonl
      "$phalanx" run long.toml --orders exported.jsonl --json >again.json
      cmp <(grep -o '"hash":"[^"]*"' recorded.json) <(grep -o '"hash":"[^"]*"' again.json)
      echo "the exported commands give the same hash"
      ;;
    *) exit 2 ;;
  esac
done
