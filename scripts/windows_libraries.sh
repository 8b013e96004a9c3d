# shellcheck shell=bash
# Debian has no MinGW builds of the client's libraries, so they are compiled from its source
# packages. Sourced by windows.sh, which sets `out`, `prefix` and `triplet`.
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
    CC="$cc" CFLAGS="$cflags"
  make -j "$cores" install
}

build_libzstd() {
  make -C lib -j "$cores" CC="$cc" AR="$triplet-ar" CFLAGS="$cflags" PREFIX="$prefix" \
    LIBDIR="$prefix/lib" ZSTD_NO_ASM=1 ZSTD_LEGACY_SUPPORT=0 ZSTD_LIB_DICTBUILDER=0 \
    install-static install-includes install-pc
}

build_lz4() {
  make -C lib CC="$cc" AR="$triplet-ar" CFLAGS="$cflags" PREFIX="$prefix" BUILD_SHARED=no install
}

build_highway() {
  cmake -B out -G Ninja --toolchain "$toolchain" --install-prefix "$prefix" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_TESTING=OFF \
    -DHWY_ENABLE_TESTS=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_CONTRIB=OFF
  cmake --build out -j "$cores" --target install
}

# Fills the prefix, and gathers the licences that must go with the DLL.
build_libraries() {
  local cc=$triplet-gcc-posix cflags='-O2 -Wa,-muse-unaligned-vector-move' package
  mkdir -p "$prefix/include" "$prefix/licences"
  for package in libsodium libzstd lz4 highway; do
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
  # These are only headers, so the host's will do.
  ln -sf /usr/include/{asio,asio.hpp,flatbuffers,utf8cpp,xxhash.h} "$prefix/include"
  for package in libasio-dev libflatbuffers-dev libutfcpp-dev libxxhash-dev mingw-w64-common; do
    cp "/usr/share/doc/$package/copyright" "$prefix/licences/$package.txt"
  done
}
