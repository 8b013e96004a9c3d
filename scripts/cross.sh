#!/usr/bin/env bash
# Builds the core and a small runner for other compilers, processors and systems, and plays the
# golden battles on each. ./dev has built the maker and the schemas. usage: cross.sh [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/.."
say() { printf 'cross: %s\n' "$*" >&2; }
fail() {
  say "$2"
  exit "$1"
}
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

all_targets=(gcc-O0 gcc-O3 clang-O0 clang-O3 aarch64 i686 windows wasm)
out=build/cross

# Sets what a target needs, how it compiles and links, and what runs its programs. The native ones
# try every SIMD target that the processor has. The others have one, and so need no Highway library.
describe() {
  local single=(-O2 -DHWY_COMPILE_ONLY_STATIC)
  link=(-static) run=() runner=runner
  case $1 in
    gcc-O[03]) packages=(g++) compile=(g++ "${1#gcc}") link=(-lhwy) ;;
    clang-O[03]) packages=(clang-19) compile=(clang++-19 "${1#clang}") link=(-lhwy) ;;
    aarch64)
      packages=(g++-aarch64-linux-gnu qemu-user)
      compile=(aarch64-linux-gnu-g++ --sysroot=/usr/aarch64-linux-gnu -march=armv8-a+crypto "${single[@]}")
      link=(-static --sysroot=/)
      run=(qemu-aarch64)
      ;;
    i686)
      packages=(g++-i686-linux-gnu qemu-user)
      compile=(i686-linux-gnu-g++ --sysroot=/usr/i686-linux-gnu -mssse3 "${single[@]}")
      link=(-static --sysroot=/)
      run=(qemu-i386 -cpu max)
      ;;
    windows)
      packages=(g++-mingw-w64-x86-64-posix wine wine64)
      compile=(x86_64-w64-mingw32-g++-posix -msse4.2 -maes -mpclmul "${single[@]}")
      run=(env WINEPREFIX="$PWD/$out/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=" wine)
      runner=runner.exe
      ;;
    wasm)
      packages=(clang-19 lld-19 libc++-19-dev-wasm32 libc++abi-19-dev-wasm32
        libclang-rt-19-dev-wasm32 wasi-libc nodejs)
      compile=(clang++-19 --target=wasm32-wasi -msimd128 -fignore-exceptions "${single[@]}")
      link=("-Wl,-z,stack-size=1048576")
      run=(node --no-warnings --experimental-wasi-unstable-preview1 tests/golden/runner/wasi.mjs)
      ;;
    *) fail 2 "there is no target '$1'; choose from: ${all_targets[*]}" ;;
  esac
}

try_target() {
  describe "$1"
  local folder=$out/$1 source battle objects=() battles=()
  mkdir -p "$folder"
  for source in "$out/core.cc" "${kernels[@]}" tests/golden/runner/main.cc; do
    objects+=("$folder/$(basename "$source" .cc).o")
    ccache "${compile[@]}" -std=c++20 -fwrapv -Wno-psabi -I. -Ishared -isystem "$out/include" \
      -isystem build/release/generated -c "$source" -o "${objects[-1]}" || return
  done
  "${compile[@]}" "${objects[@]}" "${link[@]}" -o "$folder/$runner" || return
  for battle in "$out"/battles/*; do
    # An unoptimised or emulated target plays only one large battle of each rules version.
    case $1:${battle##*/} in
      *-large_keep.*) ;;
      *-O0:*-large_* | aarch64:*-large_* | i686:*-large_*) continue ;;
    esac
    battles+=("$battle")
  done
  "${run[@]}" "$folder/$runner" "${battles[@]}"
}

(($#)) || set -- "${all_targets[@]}"
wanted=()
for target; do
  describe "$target"
  wanted+=("${packages[@]}")
done
need "${wanted[@]}"

# A cross compiler must see these libraries' headers, and none of the host's others.
rm -rf "$out/battles"
mkdir -p "$out/include" "$out/battles"
ln -sf /usr/include/{hwy,flatbuffers,xxhash.h} "$out/include"
for replay in tests/golden/replays/*/*.phr; do
  name=${replay#tests/golden/replays/}
  build/release/tests/golden_maker "$replay" "$out/battles/${name//\//-}.flat"
done

# As one file the core compiles several times faster. A Highway kernel includes itself, so it stays apart.
mapfile -t kernels < <(grep -rl --include='*.cc' hwy/foreach_target.h shared/{math,state,sim})
grep -rL --include='*.cc' hwy/foreach_target.h shared/{math,state,sim} | sort |
  sed 's/.*/#include "&"/' >"$out/core.cc"

for target; do
  (($(jobs -rp | wc -l) < $(getconf _NPROCESSORS_ONLN))) || wait -n
  (
    verdict=ok
    try_target "$target" >"$out/$target.log" 2>&1 || verdict=FAILED
    echo "$verdict" >"$out/$target.verdict"
    printf '%s: %s\n%s\n' "$target" "$verdict" "$(head -n 30 "$out/$target.log" | sed 's/^/    /')"
  ) &
done
wait
for target; do
  [[ $(<"$out/$target.verdict") == ok ]] || fail 1 "$target failed; see $out/$target.log"
done
say "$# targets gave the same hash on every tick"
