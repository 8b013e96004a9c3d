#!/usr/bin/env bash
# Keeps the journal of a server that is killed while bots of both kinds play, for the golden tests.
# usage: record_journal.sh BUILD_DIR
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/released.sh
source scripts/released.sh
require_new_version
bin=$1/bin
folder=tests/golden/release-$version
journal=$folder/journal.phr
mkdir -p "$folder"
rm -f "$journal"
log=$(mktemp)

SPDLOG_LEVEL=info "$bin/phalanx-server" demo --set last_team_wins=false --seed 1 --min-players 2 \
  --listen 127.0.0.1:0 --http 127.0.0.1:0 --record "$journal" 2>"$log" &
server=$!
trap 'kill -KILL $server 2>/dev/null || true; rm -f "$log"' EXIT
until url=$(grep -o -m 1 'http://[^ ]*' "$log"); do
  kill -0 "$server"
  sleep 0.05
done
# Long enough for a keyframe.
"$bin/phalanx-client-sim" --join "$url" --lockstep 1 --streamed 1 --seconds 18 >/dev/null
kill -KILL "$server"
wait "$server" 2>/dev/null || true

tick_and_hash() { python3 -c 'import json, sys; r = json.load(sys.stdin); print(r["ticks"], r["hash"])'; }
# An unfinished journal does not verify as a success.
last=$({ "$bin/phalanx" replay verify "$journal" --json || true; } | tick_and_hash)
later=$("$bin/phalanx" run "$journal" --from-tick "${last% *}" --ticks 450 --json | tick_and_hash)
printf '%s\n' "$last" "$later" >"$folder/journal.txt"
