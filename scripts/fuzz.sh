#!/usr/bin/env bash
# Runs fuzz targets, one to a core. What each has learnt is kept, and the next run goes on from it.
# usage: scripts/fuzz.sh BUILD_DIR [SECONDS [TARGET...]]
set -euo pipefail
out=${1:?usage: scripts/fuzz.sh BUILD_DIR [SECONDS [TARGET...]]}
seconds=${2:-600}
shift $(($# < 2 ? $# : 2))
mapfile -t known < <("$out/bin/phalanx-fuzz")
(($#)) || set -- "${known[@]}"
for target; do
  [[ $seconds =~ ^[1-9][0-9]*$ && " ${known[*]} " == *" $target "* ]] ||
    { echo "fuzz: give a number of seconds, and then any of: ${known[*]}" >&2 && exit 2; }
done

# Several targets write a file for each input.
[[ ! -w /dev/shm ]] || export TMPDIR=/dev/shm

run() {
  local folder=$out/runs/$1
  mkdir -p "$folder/corpus"
  rm -f "$folder/failed"
  # Allocations keep no stacks, which is faster. Repeating a finding shows them.
  if ASAN_OPTIONS=malloc_context_size=0:quarantine_size_mb=16 UBSAN_OPTIONS=print_stacktrace=1 \
    "$out/bin/phalanx-fuzz" --target="$1" \
    --seeds="$folder/corpus" -artifact_prefix="$folder/" -max_total_time="$seconds" -timeout=20 \
    -rss_limit_mb=2048 -entropic_scale_per_exec_time=1 "$folder/corpus" >"$folder/log" 2>&1; then
    echo "$1: no finding. $(tail -n 1 "$folder/log")"
  else
    touch "$folder/failed"
    echo "$1: FAILED; see $folder/log"
    grep -E '^(finding|SUMMARY)|runtime error|Test unit written' "$folder/log" | sed 's/^/    /'
  fi
}

for target; do
  (($(jobs -rp | wc -l) < $(getconf _NPROCESSORS_ONLN))) || wait -n || true
  run "$target" &
done
wait
for target; do [[ ! -e $out/runs/$target/failed ]] || exit 1; done
