#!/usr/bin/env bash
# Times the tick, and then its parts.
# usage: scripts/bench.sh BIN_DIR [--tick | --instructions]
# --tick leaves out the parts. --instructions only counts instructions, which noise cannot change.
set -euo pipefail
shopt -s nullglob
bin=${1:?usage: scripts/bench.sh BIN_DIR [--tick | --instructions]}
mode=${2:-}
bench=$(dirname "$0")/../bench

case $mode in
  --instructions) exec python3 "$bench/instructions.py" "$bin" ;;
  --tick | '') python3 "$bench/tick.py" "$bin" ;;
  *) echo "bench: there is no option $mode; there are --tick and --instructions" >&2 && exit 2 ;;
esac

[[ $mode != --tick ]] || exit 0
echo
python3 "$bench/growth.py" "$bin"
for program in "$bin"/bench-*; do
  printf '\n%s\n' "${program##*/}"
  "$program"
done
