#!/usr/bin/env bash
# Builds release 1.0 from git history, and plays its programs and files against those in BIN_DIR.
# usage: scripts/compat.sh BIN_DIR [UNITTEST_OPTION...]
set -euo pipefail

if (($# == 0)); then
  echo "usage: $0 BIN_DIR [UNITTEST_OPTION...]" >&2
  exit 2
fi
bin=$(realpath "$1")
shift
cd "$(dirname "$0")/.."

released=e4835324110e09119dc43230b7e82acb257307ef
tree=$PWD/build/compat/1.0

if [[ ! -d $tree ]]; then
  if ! git cat-file -e "$released^{commit}" 2>/dev/null; then
    echo "compat: release 1.0 is commit ${released:0:7}, which this copy's history lacks." >&2
    echo "compat: use a full clone, or in a shallow one run: git fetch --unshallow" >&2
    exit 2
  fi
  # An extraction that is cut short must not pass for a whole tree.
  rm -rf "$tree.part"
  mkdir -p "$tree.part"
  git archive "$released" | tar -x -C "$tree.part"
  mv "$tree.part" "$tree"
fi

# Paths within the tree are those of an ordinary build, so ccache has whatever has not changed.
(
  cd "$tree"
  export CCACHE_BASEDIR=$tree
  [[ -f build/release/build.ninja ]] ||
    cmake --preset release --log-level=WARNING -DPHALANX_TESTS=OFF -DPHALANX_VIEWER=OFF >/dev/null
  cmake --build --preset release -j "$(getconf _NPROCESSORS_ONLN)" \
    --target phalanx phalanx-server phalanx-client-sim >&2
)

# Each release must use its own content, and only the rules that a test asks for.
unset PHALANX_CONTENT PHALANX_RULES
PHALANX_PROGRAMS=$bin PHALANX_RELEASED=$tree PYTHONPATH=docker:tests/compat \
  python3 -B -m unittest -v "$@" test_releases
