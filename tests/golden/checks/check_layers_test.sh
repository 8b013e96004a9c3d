#!/usr/bin/env bash
# The layer check passes includes that point down, and names each that does not.
# usage: check_layers_test.sh CHECK_LAYERS
set -euo pipefail
root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
include() {
  mkdir -p "$(dirname "$root/$1")"
  echo "#include \"$2\"" >>"$root/$1"
}

include shared/sim/combat/a.cc sim/nav/terrain.h
include shared/sim/legacy/a.cc sim/legacy/a.h
include shared/sim/schedule.cc sim/legacy/a.h
include shared/bake/packs/a.cc bake/read/text.h
"$1" "$root"

include shared/sim/nav/a.cc sim/combat/skills.h
include shared/sim/core/a.cc sim/world.h
include shared/sim/world.cc sim/legacy/a.h
include tools/a.cc sim/legacy/a.h
include shared/sim/new/a.cc sim/core/state.h
include shared/bake/read/a.cc bake/bind/binder.h
include shared/bake/a.cc bake/read/text.h
if found=$("$1" "$root"); then exit 1; fi
diff <(cut -d: -f1 <<<"$found" | sort) <(printf '%s\n' shared/sim/{nav/a,core/a,world,new/a}.cc shared/bake/{read/a,a}.cc tools/a.cc | sort)
