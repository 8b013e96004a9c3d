#!/usr/bin/env bash
# Builds the examples outside the tree, with the last commit brought in by FetchContent, and runs
# their tests. It compiles Phalanx again, unoptimised. usage: fetched_examples.sh BIN_DIR
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
bin=$(realpath "$1")
game=$(mktemp -d)
trap 'rm -rf "$game"' EXIT

cp -r "$root/examples/." "$game"
export CCACHE_BASEDIR=$game
cmake -S "$game" -B "$game/build" -G Ninja --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
  -DPHALANX_GIT="file://$root" -DPHALANX_TAG="$(git -C "$root" rev-parse HEAD)"
cmake --build "$game/build" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}"

cd "$root/tests/sdk"
PYTHONPATH=$root/docker:$root/examples/python PHALANX_PROGRAMS=$bin PHALANX_EXAMPLES=$game/build \
  PHALANX_LIBRARY=$game/build/_deps/phalanx-build/lib/libphalanx_client.so \
  python3 -B -m unittest -v test_examples
