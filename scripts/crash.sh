#!/usr/bin/env bash
# Kills a server at random moments while bots play, and resumes it each time. Checks that no bot saw
# a tick that the journal lacks, that each gets its own slot back, and that the one replay verifies.
# usage: crash.sh BIN_DIR KILLS [SEED]
set -euo pipefail
bin=$(cd "$1" && pwd)
kills=$2
RANDOM=${3:-1}
folder=$(mktemp -d)
server=
bots=
# shellcheck disable=SC2086 # Either may be empty.
trap 'kill -KILL $server $bots 2>/dev/null || true; rm -rf "$folder"' EXIT
cd "$folder"

fail() {
  tail -n 12 ./*.log >&2
  echo "crash: $*" >&2
  exit 1
}

# await WHAT COMMAND...: waits until the command succeeds, for a minute at most.
await() {
  local deadline=$((SECONDS + 60))
  until "${@:2}"; do
    kill -0 "$server" 2>/dev/null || fail "the server has exited"
    ((SECONDS < deadline)) || fail "waited in vain for $1"
    sleep 0.05
  done
}

# Nobody can win, however long this takes.
cat >endless.toml <<'TOML'
map.size = [120, 80]
slot = [
  { name = "red-1", team = "red", hero = "hero", respawn = 2 },
  { name = "red-2", team = "red", hero = "hero", respawn = 2 },
  { name = "blue-1", team = "blue", hero = "hero", respawn = 2 },
  { name = "blue-2", team = "blue", hero = "hero", respawn = 2 },
]
army = [
  { team = "red", unit = "swordsman", count = 100, at = [40, 40] },
  { team = "blue", unit = "swordsman", count = 100, at = [80, 40], facing = 180 },
]
units.swordsman.health = 10000
TOML

udp=127.0.0.1:0
http=127.0.0.1:0
start_server() {
  : >server.log
  "$bin/phalanx-server" endless.toml --listen "$udp" --http "$http" --record match.phr --resume \
    --client-timeout 1 --threads 1 >result 2>server.log &
  server=$!
}
kill_server() {
  kill -KILL "$server"
  wait "$server" 2>/dev/null || true
}
seating() { grep -o "[^ ]* joined (.*" server.log | sort -u || true; }
all_are_seated() { (($(seating | wc -l) >= 4)); }
pause_up_to() { sleep "$(printf '0.%03d' $((RANDOM % $1)))"; }

start_server
await "the server to start" grep -q 'http://' server.log
udp=$(sed -n 's/.*clients reach as //p' server.log)
http=$(grep -o 'http://[^ ]*' server.log)
http=${http#http://}
"$bin/phalanx-client-sim" --join "http://$http" --lockstep 2 --streamed 2 --json >bots.json 2>bots.log &
bots=$!
await "the bots to join" all_are_seated
seats=$(seating)

level=0 # The times that a bot had seen the journal's very last tick.
for ((kill = 1; kill <= kills; ++kill)); do
  pause_up_to 1000
  kill_server
  logged=$(wc -l <bots.log)
  kept=$("$bin/phalanx" replay verify match.phr --allow-incomplete --json | grep -o '"ticks":[0-9]*') ||
    fail "after kill $kill the journal does not verify"
  kept=${kept#*:}
  if ((kill % 3 == 0)); then # Once more, while it is resuming.
    start_server
    pause_up_to 60
    kill_server
  fi
  start_server
  await "the bots to come back" all_are_seated
  [[ $(seating) == "$seats" ]] || fail "after kill $kill a bot has another's slot"
  (($(sed -n 's/.*resuming .* after tick //p' server.log) >= kept)) || fail "resuming dropped ticks"

  # A bot's first loss since the kill is the kill's.
  seen=$(tail -n +$((logged + 1)) bots.log | grep -o '[^ ]* lost its connection after tick.*' |
    awk '!met[$1]++ { print $NF }' | sort -n | tail -n 1) || seen=0
  ((seen <= kept)) || fail "at kill $kill a bot had seen tick $seen, and the journal ended at $kept"
  ((seen < kept)) || ((++level))
done
((level > 0)) || fail "no bot was ever level with the journal, so this run proves nothing"

sleep 1
kill -TERM "$server"
wait "$server" || fail "the last server failed"
wait "$bots" || fail "the bots failed"
server=
bots=
grep -q '"desyncs":0' bots.json || fail "a bot lost sync"
"$bin/phalanx" replay verify match.phr
echo "$kills kills in play and $((kills / 3)) while resuming lost no tick that a bot saw;" \
  "$level times a bot had seen the very last"
