#!/usr/bin/env bash
# Cross-builds the client library for Windows x64 and zips it. Then, under Wine, the C client is
# built from that zip and plays on a Linux server in both modes, and the programs that host a match
# must do as they do on Linux. usage: windows.sh BIN_DIR [SECONDS]
set -euo pipefail
cd "$(dirname "$0")/.."
say() { printf 'windows: %s\n' "$*" >&2; }
fail() {
  say "$2"
  exit "$1"
}
bin=$(realpath "$1")
seconds=${2:-60}
root=$PWD
out=$PWD/build/windows
trial=$out/trial
prefix=$out/libraries
toolchain=$PWD/cmake/mingw-x64.cmake
triplet=x86_64-w64-mingw32
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
name=phalanx-client-$("$bin/phalanx" --version | cut -d' ' -f2)-windows-x64
c_options=(-std=c99 -O2 -Wall -Wextra -Werror -I"$trial/$name/include")
cc=$triplet-gcc-posix cxx=$triplet-g++-posix ar=$triplet-ar
cflags=(-O2 '-Wa,-muse-unaligned-vector-move')
cmake_options=(--toolchain "$toolchain")
# shellcheck source=scripts/static_libraries.sh
source scripts/static_libraries.sh

fill_prefix() {
  build_libraries libsodium libzstd lz4 highway fmtlib abseil lua5.4
  copy_licences mingw-w64-common
  # These are only headers, so the host's will do.
  ln -sf /usr/include/{asio,asio.hpp,flatbuffers,nlohmann,utf8cpp,xxhash.h} "$prefix/include"
  cp -r /usr/share/cmake/nlohmann_json "$prefix/lib/cmake/"
}

cross_configure() {
  PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig cmake -G Ninja --log-level=WARNING --toolchain "$toolchain" \
    -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_BUILD_TYPE=Release "$@" >/dev/null
}

build_library() {
  cross_configure -B "$out/client" -DCMAKE_INCLUDE_PATH=/include -DPHALANX_CLIENT_ONLY=ON -DPHALANX_WERROR=ON
  cmake --build "$out/client" -j "$cores" >&2
}

# A DLL shows the header's functions and no others, and needs only what Windows has.
check_library() {
  local tables
  tables=$("$triplet-objdump" -p "$1")
  diff <(functions_of_header | sort) <(sed -n '/Name Pointer. Table/,/^$/s/^\t\[ *[0-9]*\] //p' <<<"$tables" | sort) ||
    fail 1 "$1 does not export exactly the header's functions"
  ! grep -i 'DLL Name: lib' <<<"$tables" || fail 1 "$1 needs a DLL that Windows lacks"
}

# As docs/extensions.md tells a game to.
build_example_game() {
  cmake --install "$out/client" --prefix "$prefix" >/dev/null
  cross_configure -S examples -B "$out/examples" -DCMAKE_PREFIX_PATH="$prefix"
  cmake --build "$out/examples" -j "$cores" >&2
  check_library "$out/examples/libvalour_client.dll"
}

make_zip() {
  rm -rf "${out:?}/$name" "$out/$name.zip"
  mkdir -p "$out/$name"/{bin,lib,include/phalanx}
  "$triplet-strip" -o "$out/$name/bin/phalanx_client.dll" "$out/client/bin/phalanx_client.dll"
  cp include/phalanx/client.h "$out/$name/include/phalanx"
  cp -r "$prefix/licences" LICENSE docs/engines.md "$out/$name"
  {
    printf 'LIBRARY phalanx_client.dll\nEXPORTS\n'
    functions_of_header
  } >"$out/$name/lib/phalanx_client.def"
  (cd "$out/$name/lib" && "$triplet-dlltool" -d phalanx_client.def -l phalanx_client.lib)
  (cd "$out" && zip -qr "$name.zip" "$name")
  say "made build/windows/$name.zip"
}

# Unpacks the zip as a game would, and stays in that folder.
start_trial() {
  rm -rf "$trial"
  unzip -q "$out/$name.zip" -d "$trial"
  cd "$trial"
  # Wine spells file names by the locale.
  export WINEPREFIX=$out/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" LC_ALL=C.UTF-8
  wine wineboot >wine.log 2>&1
}

# compile_against_zip PROGRAM SOURCE...
compile_against_zip() {
  "$cc" "${c_options[@]}" "${@:2}" "$name/lib/phalanx_client.lib" -lws2_32 -o "$name/bin/$1.exe"
}

# host_on_both PROGRAM SOURCE SCENARIO BUILD [ARGUMENT...] builds a scenario, and runs a program in
# an empty folder beside the build on each system. Both must print the same and leave the same
# names, and every file written under Wine must verify on Linux.
host_on_both() {
  local program=$1 replay
  mkdir -p "$program"/{linux,wine}
  "$bin/phalanx" content build "$3" -o "$program/$4" >"$program/build.log"
  compile_against_zip "$program" "$2"
  cc "${c_options[@]}" "$2" -L"$bin/../lib" -Wl,-rpath,"$bin/../lib" -lphalanx_client -o "$program/native"
  (cd "$program/linux" && ../native "${@:5}" && ls) >"$program/linux.out" ||
    fail 1 "$program failed on Linux"
  (cd "$program/wine" && timeout 600 wine "$trial/$name/bin/$program.exe" "${@:5}" && ls) >"$program/wine.out" ||
    fail 1 "$program failed under Wine"
  diff --strip-trailing-cr "$program"/{linux,wine}.out || fail 1 "$program did otherwise under Wine"
  cat "$program/linux.out"
  for replay in "$program"/wine/*; do
    "$bin/phalanx" replay verify "$replay" || fail 1 "$replay does not verify"
  done
}

play_under_wine() {
  local url mode players=()
  compile_against_zip c-client "$root"/examples/c-client/*.c
  "$bin/phalanx-server" skirmish --seed 1 --listen 127.0.0.1:0 --http 127.0.0.1:0 --min-players 2 \
    >server.out 2>server.log &
  server=$!
  trap 'kill "$server" 2>/dev/null' EXIT
  until url=$(grep -so 'http://[^ ]*' server.log); do
    kill -0 "$server"
    sleep 0.1
  done
  for mode in lockstep streamed; do
    timeout $((seconds + 120)) wine "$name/bin/c-client.exe" 127.0.0.1 "${url##*:}" "$mode" \
      "$seconds" >"$mode.log" 2>&1 &
    players+=($!)
  done
  for mode in lockstep streamed; do
    wait "${players[0]}" || fail 1 "the $mode client failed: $(tail -n 3 "$mode.log")"
    players=("${players[@]:1}")
    tail -n 2 "$mode.log"
    grep -q "^$mode: $seconds seconds" "$mode.log" || fail 1 "the $mode client stopped early"
  done
  # No desync says nothing unless the hashes were compared: skirmish has 30 ticks a second.
  (($(sed -n 's/.* \([0-9]*\) hashes checked.*/\1/p' lockstep.log) >= 30 * seconds)) ||
    fail 1 "the lockstep client did not check every tick"
}

mkdir -p "$out"
fill_prefix
build_library
check_library "$out/client/bin/phalanx_client.dll"
make_zip
build_example_game
start_trial
host_on_both files_and_lua "$root/tests/windows/files_and_lua.c" "$root/tests/windows/drill.toml" 数据
host_on_both c-host "$root/examples/c-host/main.c" skirmish packs ../packs .
play_under_wine
