#!/usr/bin/env bash
# Links a build's client library again, with its dependencies inside it, and packs it for a game to
# ship. It must need only the C and C++ runtimes, and host as the ordinary library does.
# usage: linux_library.sh BUILD_DIR
set -euo pipefail
cd "$(dirname "$0")/.."
say() { printf 'linux-library: %s\n' "$*" >&2; }
fail() {
  say "$2"
  exit "$1"
}
build=$(realpath "$1")
out=$PWD/build/linux-library
prefix=$out/libraries
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
name=phalanx-client-$("$build/bin/phalanx" --version | cut -d' ' -f2)-linux-$(uname -m)
library=$out/$name/lib/libphalanx_client.so
cc=cc cxx=c++ ar=ar
cflags=(-O2 -fPIC)
cmake_options=(-DCMAKE_POSITION_INDEPENDENT_CODE=ON)
# shellcheck source=scripts/static_libraries.sh
source scripts/static_libraries.sh

# The linker takes from the archives only what the C interface uses. Debian's own archives of
# libsodium and LZ4 do fit in a shared library, which `-z text` checks.
link_library() {
  rm -rf "${out:?}/$name"
  mkdir -p "$out/$name"/{lib,include/phalanx}
  echo '{ global: phalanx_*; local: *; };' >"$out/exports.map"
  "$cxx" -shared -s -o "$library.1" -Wl,-soname,libphalanx_client.so.1,--no-undefined,-z,text \
    -Wl,--version-script="$out/exports.map" "$build"/client-library/CMakeFiles/*.dir/registry.cc.o \
    -Wl,--whole-archive "$build/shared/c_api/libphalanx_c_api.a" -Wl,--no-whole-archive \
    -Wl,--start-group "$build"/shared/*/libphalanx_*.a "$prefix"/lib/*.a -Wl,--end-group \
    -l:libsodium.a -l:liblz4.a -pthread
  ln -s libphalanx_client.so.1 "$library"
}

check_library() {
  diff <(functions_of_header | sort) <(nm -Dj --defined-only "$library" | sort) ||
    fail 1 "the library does not export exactly the header's functions"
  ! objdump -p "$library" | grep NEEDED | grep -vE ' (lib(c|m|stdc\+\+|gcc_s)\.so|ld-linux)' ||
    fail 1 "the library needs more than the C and C++ runtimes"
}

# host_with LIBRARY_FOLDER plays a small battle that uses files, packs and Lua.
host_with() (
  cd "$(mktemp -d -p "$out/trial")"
  LD_LIBRARY_PATH=$1 ../files_and_lua
)

try_library() {
  local shipped ordinary
  rm -rf "$out/trial"
  mkdir "$out/trial"
  "$build/bin/phalanx" content build tests/windows/drill.toml -o "$out/trial/数据" >/dev/null
  "$cc" -Iinclude tests/windows/files_and_lua.c "$library" -o "$out/trial/files_and_lua"
  shipped=$(host_with "$out/$name/lib")
  ordinary=$(host_with "$build/lib")
  [[ $shipped == "$ordinary" ]] || fail 1 "the library hosts otherwise than the ordinary one"
}

mkdir -p "$out"
build_libraries libzstd highway fmtlib abseil lua5.4
copy_licences libsodium-dev liblz4-dev
link_library
check_library
try_library
cp include/phalanx/client.h "$out/$name/include/phalanx"
cp -r "$prefix/licences" LICENSE docs/engines.md "$out/$name"
tar -C "$out" -czf "$out/$name.tar.gz" "$name"
say "made build/linux-library/$name.tar.gz"
