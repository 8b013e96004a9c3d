#!/usr/bin/env bash
# Builds the Godot add-on and its sample in build/godot, zips the add-on, and plays the sample by
# script. $GODOT names a Godot 4 editor; without it, one is fetched.
# usage: godot.sh BIN_DIR [STEP...]
# The steps are build, zip, tidy, play, join, export and pictures, which are the default, and bench.
set -euo pipefail
cd "$(dirname "$0")/.."
say() { printf 'godot: %s\n' "$*" >&2; }
fail() {
  say "$2"
  exit "$1"
}
bin=$(realpath "$1")
version=$("$bin/phalanx" --version | cut -d' ' -f2)
shift
out=$PWD/build/godot
project=$out/project
addon=$project/addons/phalanx
flags=(-std=c11 -Wall -Wextra -Wconversion -Werror -Iinclude -isystem "$out/include")

if [[ -z ${GODOT:-} ]]; then
  GODOT=$out/engine/godot
  [[ -x $GODOT ]] || { say "fetching Godot" && scripts/fetch_godot.sh "$out/engine"; }
fi
GODOT=$(command -v "$GODOT") || fail 2 "\$GODOT is not a program"
GODOT=$(realpath "$GODOT")
# The editor's settings and the sample's replays stay out of the user's home.
export XDG_DATA_HOME=$out/home XDG_CONFIG_HOME=$out/home XDG_CACHE_HOME=$out/home
export GODOT_SILENCE_ROOT_WARNING=1
on_screen=(xvfb-run -a "$GODOT" --audio-driver Dummy --resolution 960x540)

# Godot goes on after an error in a script or a shader, and exits with 0.
strictly() {
  timeout 600 "$@" 2>&1 | tee "$out/log" | { grep -vE '^(Godot Engine|.{0,8}\[|$)' || true; } ||
    fail 1 "this failed: $*"
  ! grep -q 'ERROR' "$out/log" || fail 1 "this logged an error: $*"
}

build_for_linux() {
  local packed=build/linux-library/phalanx-client-$version-linux-x86_64
  [[ -d $packed ]] || fail 2 "there is no $packed: run ./dev linux-library"
  cp "$packed/lib/libphalanx_client.so.1" "$addon/bin"
  cp -r "$packed/licences" "$addon"
  cc "${flags[@]}" -O2 -s -shared -fPIC -fvisibility=hidden integrations/godot/extension/*.c \
    "$addon/bin/libphalanx_client.so.1" -lm -Wl,-z,defs,-rpath,\$ORIGIN -o "$addon/bin/libphalanx_godot.so"
}

build_for_windows() {
  local packed=build/windows/phalanx-client-$version-windows-x64
  if [[ ! -d $packed ]]; then
    say "with no ./dev windows first, the add-on is only for Linux"
    return
  fi
  cp "$packed/bin/phalanx_client.dll" "$addon/bin"
  cp -r "$packed/licences" "$addon"
  x86_64-w64-mingw32-gcc-posix "${flags[@]}" -O2 -s -shared integrations/godot/extension/*.c \
    "$packed/lib/phalanx_client.lib" -static -o "$addon/bin/phalanx_godot.dll"
}

step_build() {
  rm -rf "$project"
  mkdir -p "$out/include" "$addon/bin"
  cp -r integrations/godot/{addons,checks,sample,project.godot,export_presets.cfg} "$project"
  (cd "$out/include" && "$GODOT" --headless --dump-gdextension-interface >/dev/null)
  build_for_linux
  build_for_windows
  rm -rf "$out/content"
  cp -r content "$out/content"
  rm "$out/content/scenarios"/{field,march,melee}.toml # The benchmarks.
  "$bin/phalanx" content build "$out/content" -o "$addon/standard_build" >/dev/null
  cp LICENSE "$addon"
  mkdir "$addon/manual"
  cp docs/{godot.md,godot.jpg,engines.md,hosting.md,reference.md} include/phalanx/client.h "$addon/manual"
  touch "$addon/manual/.gdignore"
  grep -v '^!\[' docs/godot.md >"$addon/README.md"
  # A headless editor that has just found an extension crashes as it exits.
  mkdir "$project/.godot"
  echo res://addons/phalanx/phalanx.gdextension >"$project/.godot/extension_list.cfg"
  strictly "$GODOT" --headless --path "$project" --import
}

step_zip() {
  local name=phalanx-godot-$version.zip
  rm -f "$out/$name"
  (cd "$project" && zip -qr "$out/$name" addons)
  say "made build/godot/$name"
}

step_tidy() {
  clang-tidy-19 --quiet integrations/godot/extension/*.c -- "${flags[@]}" 2>/dev/null ||
    fail 1 "clang-tidy found faults"
}

step_play() {
  strictly "$GODOT" --headless --fixed-fps 30 --path "$project" --script res://checks/single_player.gd
}

step_join() {
  local mode url
  for mode in streamed lockstep; do
    say "joining as a $mode client"
    : >"$out/server.log" # Or the last server's address may be read from it.
    (cd "$out" && exec "$bin/phalanx-server" "$addon/standard_build/skirmish" --listen 127.0.0.1:0 \
      --http 127.0.0.1:0 --min-players 2 --threads 1 --seed 1 --record server.phr --force) \
      >"$out/server.log" 2>&1 &
    server=$!
    trap 'kill "$server"' EXIT
    until url=$(grep -om1 'http://127.0.0.1:[0-9]*' "$out/server.log"); do
      kill -0 "$server" || fail 1 "the server stopped: $(cat "$out/server.log")"
      sleep 0.2
    done
    strictly "$GODOT" --headless --max-fps 30 --path "$project" --script res://checks/server.gd -- "$url" "$mode"
    trap - EXIT
    kill "$server"
    wait "$server" || true
  done
}

# With no export templates, the editor's program runs the exported archive, beside the libraries.
step_export() {
  rm -rf "$out/exported"
  mkdir -p "$out/exported/addons/phalanx"
  strictly "$GODOT" --headless --path "$project" --export-pack Linux "$out/exported/game.pck"
  cp -r "$addon/bin" "$out/exported/addons/phalanx"
  (cd "$out/exported" &&
    strictly "$GODOT" --headless --fixed-fps 30 --main-pack game.pck --script res://checks/single_player.gd)
}

# SCENARIO TICK CAMERA FOG_SLOT RENDERER...
photograph() {
  local renderer
  "$bin/phalanx" run "$addon/standard_build/$1" --ticks $(($2 + 300)) --record "$out/$1.phr" --force >/dev/null
  for renderer in "${@:5}"; do
    strictly "${on_screen[@]}" --rendering-method "$renderer" --fixed-fps 30 --path "$project" \
      --script res://checks/picture.gd -- "$out/$1.phr" "$out/$1-$renderer.png" "$2" "$3" "$4"
  done
}

step_pictures() {
  photograph demo 150 50,40,22,50,28 0 gl_compatibility forward_plus
  photograph skirmish 300 120,80,200,90,45 0 gl_compatibility forward_plus
  photograph siege 1500 170,120,130,20,35 -1 gl_compatibility
  photograph horde 600 50,100,60,30,35 -1 gl_compatibility
  strictly "${on_screen[@]}" --fixed-fps 30 --path "$project" --script res://checks/play_picture.gd -- "$out"
}

step_bench() {
  "$bin/phalanx" content build field --agents 50000 -o "$out/field" >/dev/null
  "$bin/phalanx" run "$out/field" --ticks 360 --record "$out/field.phr" --force >/dev/null
  strictly "${on_screen[@]}" --fixed-fps 60 --path "$project" --script res://checks/benchmark.gd -- \
    "$out/field.phr" "$out/field"
}

(($#)) || set -- build zip tidy play join export pictures
for step; do
  declare -F "step_$step" >/dev/null || fail 2 "there is no step '$step'"
  say "$step"
  "step_$step"
done
