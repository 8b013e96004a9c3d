#!/usr/bin/env bash
# Runs the real viewer, with real input events under Xvfb. usage: viewer_test.sh BIN_DIR CASE
set -euo pipefail
bin=$1
LSAN_OPTIONS=suppressions=$(realpath "$(dirname "$0")")/leaks.supp:print_suppressions=0
export LSAN_OPTIONS
folder=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$folder"' EXIT
cd "$folder"
unset DISPLAY WAYLAND_DISPLAY
export SPDLOG_LEVEL=info

# Two squads and a hero, far from an enemy that stays put.
cat >drill.toml <<'TOML'
fog = true
slot = [{ name = "red-1", team = "red", hero = "hero", at = [50, 20] }, { name = "blue-1", team = "blue" }]
army = [
  { team = "red", unit = "swordsman", count = 25, columns = 5, at = [50, 50], order = "hold" },
  { team = "red", unit = "spearman", count = 25, columns = 5, at = [30, 50], order = "hold" },
  { team = "blue", unit = "swordsman", count = 4, at = [390, 290], order = "hold" },
]
[map]
size = [400, 300]
TOML

fail() {
  echo "$1" >&2
  tail -n 30 ./*.log >&2
  exit 1
}

needs() {
  local program
  for program; do
    command -v "$program" >/dev/null || { echo "skipped: there is no $program" && exit 77; }
  done
}

# await WHAT COMMAND...: until the command succeeds.
await() {
  local deadline=$((SECONDS + 60))
  until "${@:2}" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || fail "gave up waiting for $1"
    sleep 0.2
  done
}

# expect CODE WORDS COMMAND...: the command exits with that code and prints those words.
expect() {
  local code=0
  "${@:3}" >output.log 2>&1 || code=$?
  [[ $code == "$1" ]] && grep -q -- "$2" output.log && return
  fail "expected exit code $1 and '$2' from: ${*:3}; got $code"
}

start_server() {
  "$bin/phalanx-server" drill.toml --listen 127.0.0.1:0 --http 127.0.0.1:0 --record match.phr \
    --threads 1 "$@" >server.log 2>&1 &
  server=$!
  started+=("$server")
  await 'the server' grep 'http://' server.log
  url=$(grep -o -m 1 'http://[^ ]*' server.log)
}

# With no window manager the window is at the screen's corner, so their pixels are the same.
start_viewer() {
  needs Xvfb xdotool
  rm -f display # An earlier one would be taken for this server's.
  Xvfb -displayfd 3 -screen 0 640x360x24 -nolisten tcp -noreset 3>display 2>/dev/null &
  started+=($!)
  await 'Xvfb' test -s display
  DISPLAY=:$(<display)
  export DISPLAY
  "$bin/phalanx-viewer" --size 640x360 "$@" >viewer.log 2>&1 &
  viewer=$!
  started+=("$viewer")
  await 'the window' xdotool search --onlyvisible --name Phalanx windowmove 0 0 windowfocus
}

quit_viewer() {
  xdotool key Escape q
  wait "$viewer" || fail "the viewer ended with code $?"
}

# The server's journal is its state.
commands() { "$bin/phalanx" replay commands match.phr 2>/dev/null; }
has_command() { commands | grep -E -- "$1"; }

# mean_is UNIT CONDITION: of the mean x and y of red's agents of that unit, at the newest tick.
mean_is() {
  local last
  last=$("$bin/phalanx" replay info match.phr --json 2>/dev/null | grep -o '"ticks":[0-9]*' | cut -d: -f2)
  "$bin/phalanx" replay state match.phr --tick "$last" |
    awk -F, -v unit="$1" '$2 == "red" && $3 == unit { x += $4; y += $5; ++n }
      END { x /= n; y /= n; exit !('"$2"') }'
}

# From 60 m straight above, with north up, a metre is 7.7 pixels.
play() {
  start_server --min-players 1
  start_viewer --join "$url" --mode "$1" --slot red-1 --camera 50,50,60,90,89 --panels status
  await 'the match' grep 'in the match' viewer.log
  await 'the first ticks' mean_is hero 'y == 20'
  sleep 1

  xdotool mousemove 320 180 click 1 mousemove 474 103 click 3
  await 'a click and an order' mean_is swordsman '(x - 70) ^ 2 + (y - 60) ^ 2 < 4'
  mean_is spearman '(x - 30) ^ 2 + (y - 50) ^ 2 < 1' || fail 'a squad that was not selected moved'
  xdotool mousemove 120 140 mousedown 1 mousemove 210 220 mouseup 1 mousemove 166 103 click 3
  await 'a box and an order' mean_is spearman '(x - 30) ^ 2 + (y - 60) ^ 2 < 4'

  # It faces east, and a dash is the only thing that moves it.
  xdotool key f
  await 'the dash' mean_is hero 'x > 53 && y > 19 && y < 21'
  has_command '"input".*"buttons":2' >/dev/null || fail 'the server had no dash'
  xdotool keydown s
  await 'steering' mean_is hero 'y < 15'
  xdotool keyup s key b
  await 'auto-battle' has_command auto_battle
  quit_viewer
}

record() { "$bin/phalanx" run drill.toml --ticks "$1" --record match.phr >/dev/null; }

# returns_to TICK OPTION...: the watched battle comes to be what `phalanx run` has at that tick.
returns_to() {
  local hash
  hash=$("$bin/phalanx" run drill.toml --ticks "$@" --json 2>/dev/null | grep -o '"hash":"[^"]*' | cut -d'"' -f4)
  await "tick $1 with hash $hash" grep "at tick $1 with hash $hash" viewer.log
}

# Whether the screen has the dark red of the errors' panel, just inside its right edge.
shows_errors() {
  ffmpeg -v error -f x11grab -video_size 640x360 -i "$DISPLAY" -frames:v 1 -vf format=rgb24,crop=1:1:538:72 \
    -f rawvideo - | od -An -tu1 | awk '{ red = $1 > 55 && $2 < 35 && $3 < 35 } END { exit !red }'
}
shows_no_errors() { ! shows_errors; }

picture=("$bin/phalanx-viewer" --size 160x90 --quality low --force --screenshot picture.png)

case $2 in
  ALockstepPlayerOrdersSquadsAndSteersTheHero) play lockstep ;;
  AStreamedPlayerOrdersSquadsAndSteersTheHero) play streamed ;;
  ARightDragFormsALineAndKeysSplitAndMerge)
    start_server --min-players 1 --rules 2
    start_viewer --join "$url" --mode streamed --slot red-1 --camera 50,50,60,90,89 --panels status
    await 'the match' grep 'in the match' viewer.log
    await 'the first ticks' mean_is hero 'y == 20'
    sleep 1
    xdotool mousemove 320 180 click 1 mousemove 320 103 mousedown 3 mousemove 551 103 mouseup 3
    await 'the line' mean_is swordsman '(x - 65) ^ 2 + (y - 60) ^ 2 < 4'
    xdotool key z
    await 'the split' has_command '"split"'
    xdotool key m
    await 'the merge' has_command '"merge"'
    if has_command refused; then fail 'an order was refused'; fi
    quit_viewer
    ;;
  AButtonSetsTheStance)
    start_server --min-players 1 --rules 2
    start_viewer --join "$url" --mode streamed --slot red-1 --camera 50,50,60,90,89 --panels banners,stances
    await 'the match' grep 'in the match' viewer.log
    await 'the first ticks' mean_is hero 'y == 20'
    sleep 1
    # The squad's banner, and then the last button.
    xdotool mousemove 320 166 click 1 sleep 1 mousemove 496 290 sleep 0.5 click 1
    await 'the stance' has_command '"stance".*"squad":0.*hold_fire'
    quit_viewer
    ;;
  APlayerChatsInTheLobbyAndSaysReady)
    start_server --min-players 1 --wait-for-ready
    start_viewer --join "$url" --mode streamed --slot red-1 --camera 50,50,60,90,89
    await 'the match' grep 'in the match' viewer.log
    # Each of these letters is also a key: B would turn auto-battle on.
    xdotool key Return type 'b %s %n ##x!'
    xdotool key BackSpace Tab Return
    await 'the chat' grep -F 'says to all: b %s %n ##x' server.log
    if grep -E 'x!|battle begins' server.log; then fail 'a letter stayed, or the lobby did not wait'; fi
    xdotool key F4
    await 'the first ticks' mean_is hero 'y == 20'
    if has_command auto_battle; then fail 'a letter of the chat gave an order'; fi
    quit_viewer
    ;;
  AScenarioIsHostedAgainstBots)
    start_viewer drill.toml
    await 'the match' grep 'in the match' viewer.log
    sleep 5
    quit_viewer
    grep -q 'closed at tick [1-9]' viewer.log || fail 'the battle did not start'
    ;;
  AReplayScrubsBothWays)
    record 900
    start_viewer match.phr
    # The bar runs from pixel 276 to 520. Dragging past an end pins it there.
    xdotool key space mousemove 400 45 mousedown 1 mousemove 639 45 mouseup 1
    xdotool key comma comma comma period
    quit_viewer
    grep -q 'closed at tick 898$' viewer.log || fail 'it did not scrub to the end and step back'
    start_viewer match.phr --tick 800
    xdotool key space mousemove 400 45 mousedown 1 mousemove 0 45 mouseup 1
    xdotool key period period
    quit_viewer
    grep -q 'closed at tick 2$' viewer.log || fail 'it did not scrub to the start and step on'
    ;;
  AWatchedScenarioReturnsToItsTickAfterEachChange)
    needs ffmpeg
    mkdir mod
    printf 'id,health\nswordsman,70\n' >mod/units.csv
    printf 'lua "drill.lua"\n' >drill.script
    printf 'x = 1\n' >drill.lua
    sed -i '1i script = "drill.script"' drill.toml
    start_viewer drill.toml --mod mod --watch --tick 50
    returns_to 50 --mod mod
    xdotool key space Home sleep 2 key period period period sleep 2
    printf 'id,health\nswordsman,80\n' >mod/units.csv
    returns_to 3 --mod mod
    shows_no_errors || fail 'there are errors on the screen from the start'

    printf 'id,health\nswordsman,lots\n' >mod/units.csv
    await 'the error' grep "units.csv:2: health 'lots'" viewer.log
    await 'the error on the screen' shows_errors
    printf 'id,health\nswordsman,90\n' >mod/units.csv
    returns_to 3 --mod mod
    await 'the error to go' shows_no_errors
    printf 'x = = 1\n' >drill.lua
    await "the Lua file's error" grep 'drill.lua' viewer.log
    quit_viewer
    grep -q 'closed at tick 3$' viewer.log || fail 'it did not stay paused'
    ;;
  AWatchOutlastsSourcesThatHaveNeverBaked)
    needs ffmpeg
    expect 2 'needs a window' "${picture[@]}" drill.toml --watch
    expect 2 'no such file' "$bin/phalanx-viewer" gone.toml --watch
    expect 2 'needs a scenario' "$bin/phalanx-viewer" match.phr --watch
    sed -i 's/spearman/spearmen/' drill.toml
    start_viewer drill.toml --watch --tick 40
    await 'the error on the screen' shows_errors
    sed -i 's/spearmen/spearman/' drill.toml
    returns_to 40
    quit_viewer
    ;;
  AVideoIsPlayable)
    needs ffmpeg ffprobe
    record 30
    expect 0 '21 frames' "$bin/phalanx-viewer" match.phr --tick 10 --size 161x90 --quality low --video film.mp4
    expect 0 '^h264,162,90,21$' ffprobe -v error -count_frames -of csv=p=0 \
      -show_entries stream=codec_name,width,height,nb_read_frames film.mp4
    expect 0 '^{"screenshot":"picture.png","tick":27,"video":"end.mp4","frames":4}$' \
      "${picture[@]}" match.phr --tick 27 --video end.mp4 --json
    expect 2 'film.mp4' "$bin/phalanx-viewer" match.phr --video film.mp4
    expect 3 'needs the program ffmpeg' env PATH=/nowhere "$bin/phalanx-viewer" match.phr --video other.mp4
    ;;
  NoOpenGlAndBadInputAreClearErrors)
    expect 3 'there is no OpenGL ES 3' env __EGL_VENDOR_LIBRARY_FILENAMES=/nowhere "${picture[@]}" drill.toml
    expect 3 'cannot open a display' "$bin/phalanx-viewer" drill.toml
    expect 2 'name one thing' "${picture[@]}"
    expect 2 "no slot 'rad-1'.*red-1" "${picture[@]}" drill.toml --slot rad-1
    expect 2 "no panel 'card'.*cards" "${picture[@]}" drill.toml --panels card
    expect 2 "server's to choose" "${picture[@]}" --join not-a-url --rules 1
    expect 2 'must be X,Y' "${picture[@]}" drill.toml --camera 1,nan
    [[ ! -e picture.png ]]
    ;;
  ADamagedReplayIsAClearError)
    record 600
    expect 2 'has ticks 0 to 600' "${picture[@]}" match.phr --tick 601
    head -c -400 match.phr >cut.phr
    expect 0 'it plays up to tick' "${picture[@]}" cut.phr
    for place in 200 $(($(wc -c <match.phr) - 1500)); do
      cp match.phr bad.phr
      printf 'damage' | dd of=bad.phr bs=1 seek="$place" conv=notrunc status=none
      expect 1 'bad.phr.*damaged' "${picture[@]}" bad.phr --tick 600
    done
    ;;
  ALostServerIsAClearError)
    start_server --client-timeout 2
    (await 'the viewer' has_command '"join"' && sleep 2 && kill -9 "$server") &
    expect 3 "lost the connection to $url" "${picture[@]}" --join "$url" --tick 100000
    expect 3 'no server answers' "${picture[@]}" --join "$url"
    ;;
  *) fail "there is no case $2" ;;
esac
