# shellcheck shell=bash
# Compiles the client library's dependencies from Debian's source packages, as Debian has no MinGW
# builds of them and few archives that a shared library can hold. Sourced by windows.sh and
# linux_library.sh, which set `out`, `prefix`, `cores`, `cc`, `cxx`, `ar`, `cflags` and `cmake_options`.
# shellcheck disable=SC2154

# A machine seldom has deb-src lines, so apt gets a private list: one for each Debian suite in use.
source_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$out/apt/sources.list" -o Dir::Etc::SourceParts="$out/apt/none" \
    -o Dir::State::Lists="$out/apt/lists" -o Dir::Cache="$out/apt" -o APT::Sandbox::User="$(id -un)" "$@"
}

# Unpacks a package's source into $out/sources/PACKAGE.
unpack() {
  mkdir -p "$out"/apt/{none,lists/partial} "$out/sources"
  # shellcheck disable=SC2016
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Origin: Debian' |
    sort -u >"$out/apt/all.list"
  cp "$out/apt/all.list" "$out/apt/sources.list"
  source_apt update
  cd "$out/sources" || return
  if ! source_apt source --download-only --only-source "$1"; then
    say "the mirror lacks the newest source of $1; taking the main suite's, which may lack a security fix" 2>&3
    grep -v -- -security "$out/apt/all.list" >"$out/apt/sources.list"
    source_apt source --download-only --only-source "$1"
  fi
  rm -rf "$1"
  dpkg-source -x "$1"_*.dsc "$1"
  rm "$1"_*
  cd "$1" || return
}

build_libsodium() {
  autoreconf -fi
  ./configure --host="$triplet" --prefix="$prefix" --disable-shared --disable-ssp --enable-minimal \
    CC="$cc" CFLAGS="${cflags[*]}"
  make -j "$cores" install
}

build_libzstd() {
  make -C lib -j "$cores" CC="$cc" AR="$ar" CFLAGS="${cflags[*]}" PREFIX="$prefix" \
    LIBDIR="$prefix/lib" ZSTD_NO_ASM=1 ZSTD_LEGACY_SUPPORT=0 ZSTD_LIB_DICTBUILDER=0 \
    install-static install-includes install-pc
}

build_lz4() {
  make -C lib CC="$cc" AR="$ar" CFLAGS="${cflags[*]}" PREFIX="$prefix" BUILD_SHARED=no install
}

configure_library() {
  cmake -B out -G Ninja "${cmake_options[@]}" --install-prefix "$prefix" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_TESTING=OFF "$@"
}

build_highway() {
  configure_library -DHWY_ENABLE_TESTS=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_CONTRIB=OFF
  cmake --build out -j "$cores" --target install
}

build_fmtlib() {
  configure_library -DFMT_TEST=OFF -DFMT_DOC=OFF
  cmake --build out -j "$cores" --target install
}

# Abseil installs only as a whole, so the parts in use get one archive and a package of their own.
build_abseil() {
  configure_library -DCMAKE_CXX_STANDARD=20 -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG'
  cmake --build out -j "$cores" --target statusor
  mkdir -p "$prefix/lib/cmake/absl"
  rm -f "$prefix/lib/libabsl.a"
  find out/absl \( -name '*.o' -o -name '*.obj' \) -exec "$ar" qcs "$prefix/lib/libabsl.a" {} +
  find absl \( -name '*.h' -o -name '*.inc' \) -exec cp --parents -t "$prefix/include" {} +
  cat >"$prefix/lib/cmake/absl/abslConfig.cmake" <<TEXT
foreach(part status statusor strings)
  add_library(absl::\${part} INTERFACE IMPORTED)
  target_include_directories(absl::\${part} INTERFACE "$prefix/include")
  target_link_libraries(absl::\${part} INTERFACE "$prefix/lib/libabsl.a" dbghelp)
endforeach()
TEXT
}

# As C++, like Debian's lua5.4-c++, and without the libraries that the sandbox never opens.
# MinGW's own printf writes numbers as Linux does.
build_lua5.4() {
  cd src || return
  rm lua.c luac.c linit.c liolib.c loslib.c loadlib.c ldblib.c lcorolib.c
  touch lua5.4-deb-multiarch.h # Debian's luaconf.h includes it, for the paths of modules.
  "$cxx" -x c++ "${cflags[@]}" -D__USE_MINGW_ANSI_STDIO=1 -c ./*.c
  "$ar" rcs "$prefix/lib/liblua.a" ./*.o
  cp lua.h luaconf.h lualib.h lauxlib.h lua5.4-deb-multiarch.h "$prefix/include"
  printf 'Name: Lua\nDescription: Lua\nVersion: 5.4\nLibs: -L%s -llua\nCflags: -I%s\n' \
    "$prefix/lib" "$prefix/include" >"$prefix/lib/pkgconfig/lua5.4-c++.pc"
  cd ..
}

# build_libraries PACKAGE... fills the prefix, and gathers the licences that must go with the library.
build_libraries() {
  local package
  mkdir -p "$prefix"/{include,lib/pkgconfig,licences}
  for package in "$@"; do
    [[ ! -f $prefix/licences/$package.txt ]] || continue
    say "building $package"
    # In the background, as a subshell that is tested directly would run on past a failure.
    (
      unpack "$package"
      "build_$package"
      cp debian/copyright "$prefix/licences/$package.txt"
    ) 3>&2 >"$out/$package.log" 2>&1 &
    wait $! || fail 3 "$package did not build; see $out/$package.log"
  done
  copy_licences libasio-dev libflatbuffers-dev libutfcpp-dev libxxhash-dev nlohmann-json3-dev
}

# For installed packages whose code ends up in the library.
copy_licences() {
  local package
  for package in "$@"; do
    cp "/usr/share/doc/$package/copyright" "$prefix/licences/$package.txt"
  done
}

functions_of_header() {
  tr '\n' ' ' <include/phalanx/client.h | grep -oP '(?<!#define )PHALANX_API [^(;]*\b\Kphalanx_\w+(?=\()'
}
