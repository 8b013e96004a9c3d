# shellcheck shell=bash
# What has been released, and so is never recorded again. Sourced by the scripts that record.

released_version=1.1
declare -A released=([rules]=2 [protocol]=2)

# What the source has now.
version=$(sed -n 's/^project(Phalanx VERSION \([0-9]*\.[0-9]*\).*/\1/p' CMakeLists.txt)
declare -A latest=(
  [rules]=$(sed -n 's/.*kLatest = \([0-9]*\);.*/\1/p' shared/sim/core/rules.h)
  [protocol]=$(sed -n 's/.*kProtocolVersion = \([0-9]*\);.*/\1/p' shared/stream/protocol_range.h)
)

# usage: is_released rules|protocol
is_released() { ((${latest[$1]:?} <= ${released[$1]})); }

refuse() {
  echo "$(basename "$0" .sh): $*" >&2
  exit 2
}

# A journal and the schemas are kept in folders that are named for the version.
require_new_version() {
  printf '%s\n' "$version" "$released_version" | sort -C -V || return 0
  refuse "version $version is released, so its files stay as they are. Raise it in CMakeLists.txt first."
}
