#!/usr/bin/env bash
# Plays a short battle over UDP on loopback, with bots of both kinds, and verifies its replay.
# With --view it then shows the replay: in a window or, with no display, as a picture.
# usage: scripts/demo.sh BIN_DIR [--view] [SERVER_OPTIONS...]
set -euo pipefail

if (($# == 0)); then
  echo "usage: $0 BIN_DIR [--view] [SERVER_OPTIONS...]" >&2
  exit 2
fi
bin=$1
shift
view=
if [[ ${1:-} == --view ]]; then
  view=$bin/phalanx-viewer
  shift
fi

log=$(mktemp)
server=
clean_up() {
  [[ -z $server ]] || kill "$server" 2>/dev/null || true
  rm -f "$log" "$log.result"
}
trap clean_up EXIT

# Prints what the server said, and leaves with the given code.
give_up() {
  cat "$log" >&2
  exit "$1"
}

# The system picks the ports, and the server's log says which.
SPDLOG_LEVEL=info "$bin/phalanx-server" demo --listen 127.0.0.1:0 --http 127.0.0.1:0 \
  --min-players 6 "$@" >"$log.result" 2>"$log" &
server=$!
until url=$(grep -o -m 1 'http://[^ ]*' "$log"); do
  kill -0 "$server" 2>/dev/null || { wait "$server" || give_up $?; }
  sleep 0.05
done
replay=$(sed -n 's/.*recording to //p' "$log")

echo "A server is up at $url. Six bots play in real time, at 100 ms and 5% loss..."
echo
"$bin/phalanx-client-sim" --join "$url" --lockstep 2 --streamed 4 --rtt 100 --loss 5 || give_up $?
wait "$server" || give_up $?
server=
echo
cat "$log.result"
echo
"$bin/phalanx" replay verify "$replay"

# A third of the way in, the lines have met.
save_picture() {
  local ticks
  ticks=$("$bin/phalanx" replay info "$replay" | awk '$1 == "ticks" { print $2 }')
  echo "With no display to open the viewer on, here is a picture of the battle:"
  "$view" "$replay" --tick $((ticks / 3)) --screenshot "${replay%.phr}.png" --force
}

if [[ -n $view ]]; then
  echo
  if [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    echo "The viewer now shows the replay. F1 lists the keys; close its window to go on."
    "$view" "$replay" || save_picture
  else
    save_picture
  fi
fi

cat <<TEXT

Next, try:
  $bin/phalanx-viewer skirmish    # play against bots
  $bin/phalanx replay state $replay --tick 300
  $bin/phalanx run skirmish
  $bin/phalanx bench melee
  $bin/phalanx-server skirmish    # and, in another terminal:
  $bin/phalanx-client-sim --lockstep 2 --streamed 6 --seconds 20
TEXT
