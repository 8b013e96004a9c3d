#!/usr/bin/env bash
# Runs clang-tidy on one source file, unless it has passed before with the same settings and the
# same text in it and in the project headers that it includes.
set -euo pipefail
file=$1
cache=${XDG_CACHE_HOME:-$HOME/.cache}/phalanx/tidy
mkdir -p "$cache"

key=$(
  c++ -std=c++20 -MM -MG -Ishared -I. -Ibuild/release/generated "$file" | tr ' ' '\n' |
    while read -r path; do [[ ! -f $path ]] || cat "$path"; done |
    cat - .clang-tidy cmake/*.cmake | sha256sum | cut -d' ' -f1
)
[[ ! -e $cache/$key ]] || exit 0

if ! report=$(clang-tidy-19 -p build/release --quiet "$file" 2>&1); then
  grep -v 'warnings generated' <<<"$report"
  exit 1
fi
touch "$cache/$key"
