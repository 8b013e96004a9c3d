#!/usr/bin/env bash
# Runs clang-tidy on source files of one target. Nearly all its time goes on library headers, so it
# reads the files as one, and in halves if their file-local names clash. A set that has passed is
# remembered by its text, that of the project's headers and the settings.
set -euo pipefail
cache=${XDG_CACHE_HOME:-$HOME/.cache}/phalanx/tidy
mkdir -p "$cache"

tidy() {
  local file others=()
  for file in "${@:2}"; do others+=(--extra-arg=-include "--extra-arg=$PWD/$file"); done
  clang-tidy-19 -p build/lint --quiet "${others[@]}" "$1" 2>&1
}

check() {
  local key report status=0
  key=$(
    c++ -std=c++20 -MM -MG -Ishared -Iinclude -I. -Ibuild/release/generated "$@" | tr ' ' '\n' | sort -u |
      while read -r path; do [[ ! -f $path ]] || cat "$path"; done |
      cat - .clang-tidy cmake/*.cmake | sha256sum | cut -d' ' -f1
  )
  [[ ! -e $cache/$key ]] || return 0

  report=$(tidy "$@") || status=1
  if ((status != 0 && $# > 1)) && [[ $report == *clang-diagnostic-error* ]]; then
    status=0
    check "${@:1:$#/2}" || status=1
    check "${@:$#/2+1}" || status=1
  elif ((status != 0)); then
    grep -v 'warnings generated' <<<"$report"
  fi
  ((status != 0)) || touch "$cache/$key"
  return "$status"
}

check "$@"
