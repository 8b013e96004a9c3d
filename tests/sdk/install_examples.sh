#!/usr/bin/env bash
# Installs Phalanx, moves the installed tree, and builds a copy of the examples against it.
# usage: install_examples.sh BUILD_DIR FOLDER [CMAKE_OPTION...]
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
folder=$2
rm -rf "$folder"
cmake --install "$1" --prefix "$folder/first" --component runtime >/dev/null
[[ ! -e $folder/first/include ]]
cmake --install "$1" --prefix "$folder/first" --component development >/dev/null
cmake --install "$1" --prefix "$folder/first" --component viewer >/dev/null
mv "$folder/first" "$folder/installed"
if grep -rF "$root/" "$folder"/installed/{include,lib*} --include='*.cmake' --include='*.h'; then
  echo "the installed package names the source tree" >&2
  exit 1
fi

cp -r "$root/examples" "$folder/game"
# A game's own headers may have the names of Phalanx's private ones.
mkdir -p "$folder/game/math"
echo '#error' >"$folder/game/math/vector.h"
cmake -S "$folder/game" -B "$folder/game/build" -G Ninja -DCMAKE_PREFIX_PATH="$folder/installed" \
  -DCMAKE_C_FLAGS_INIT='-std=c99 -Wall -Wextra -Wpedantic -Werror' \
  -DCMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES="$folder/game" "${@:3}"
cmake --build "$folder/game/build" -j 2

# An engine that wants only the C interface has none of the server's libraries, nor pkg-config.
cat >"$folder/game/c-client/CMakeLists.txt" <<'TEXT'
cmake_minimum_required(VERSION 3.25)
project(Engine LANGUAGES C CXX)
find_package(Phalanx 1.0 REQUIRED COMPONENTS client)
if(NOT EXISTS ${Phalanx_CONTENT_DIR}/scenarios)
  message(FATAL_ERROR "there is no content in '${Phalanx_CONTENT_DIR}'")
endif()
add_executable(engine main.c join.c)
target_link_libraries(engine PRIVATE Phalanx::client)
TEXT
cmake -S "$folder/game/c-client" -B "$folder/engine" -G Ninja -DCMAKE_PREFIX_PATH="$folder/installed" \
  -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON --no-warn-unused-cli
cmake --build "$folder/engine"
