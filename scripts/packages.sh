# shellcheck shell=bash
# The Debian packages that each chore needs, and how to get them. Sourced by ./dev.

# Boost must be 1.81 or later. Debian 12's default is older, and Debian 13 has no 1.81.
boost_package=libboost-dev
if grep -qs '^VERSION_CODENAME=bookworm' /etc/os-release; then boost_package=libboost1.81-dev; fi

# shellcheck disable=SC2034
{
  build_packages=(
    g++ cmake ninja-build ccache pkg-config python3
    libflatbuffers-dev flatbuffers-compiler libhwy-dev libxxhash-dev
    libasio-dev libsodium-dev libzstd-dev liblz4-dev libutfcpp-dev
    libabsl-dev libcli11-dev "$boost_package" libfmt-dev libpugixml-dev libspdlog-dev libstb-dev
    libtbb-dev libtomlplusplus-dev nlohmann-json3-dev
    libglm-dev libmeshoptimizer-dev libtinygltf-dev libicu-dev libcsv-dev
    liblua5.4-dev libeigen3-dev prometheus-cpp-dev libssl-dev libgtest-dev libgmock-dev
  )
  viewer_packages=(
    libgles-dev libegl-dev libglfw3-dev libimgui-dev libegl-mesa0 libgl1-mesa-dri fonts-wqy-microhei
  )
  viewer_test_packages=(xvfb xdotool ffmpeg)
  bench_packages=(librecast-dev libbenchmark-dev libnanoflann-dev time)
  windows_packages=(g++-mingw-w64-x86-64-posix wine wine64 dpkg-dev make autoconf automake libtool zip unzip)
  sanitizer_packages=(clang-19 libclang-rt-19-dev llvm-19)
  lint_packages=(git clang-format-19 clang-tidy-19 clang-tools-19 shellcheck mypy)
}

# Installs those of the given packages that are missing.
need() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    report_missing "$@"
    return
  fi
  local package missing=() sudo=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      fail 3 "packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  say "installing ${missing[*]}"
  "${sudo[@]}" apt-get update -qq >&2 || say "apt-get update failed; trying the old package lists"
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -o DPkg::Lock::Timeout=300 -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
    fail 3 "apt-get could not install: ${missing[*]}"
}

# Without apt, looks for the program or header that each package stands for.
report_missing() {
  local -A header=(
    [libflatbuffers-dev]=flatbuffers/flatbuffers.h [libhwy-dev]=hwy/highway.h
    [libxxhash-dev]=xxhash.h [libasio-dev]=asio.hpp [libsodium-dev]=sodium.h [libzstd-dev]=zstd.h
    [liblz4-dev]=lz4.h [libabsl-dev]=absl/status/status.h [libcli11-dev]=CLI/CLI.hpp
    ["$boost_package"]=boost/beast/http.hpp [libfmt-dev]=fmt/core.h [libpugixml-dev]=pugixml.hpp
    [libspdlog-dev]=spdlog/spdlog.h [libstb-dev]=stb/stb_image.h [libtbb-dev]=oneapi/tbb.h
    [libtomlplusplus-dev]=toml++/toml.h [nlohmann-json3-dev]=nlohmann/json.hpp
    [libglm-dev]=glm/glm.hpp [libmeshoptimizer-dev]=meshoptimizer.h [libtinygltf-dev]=tiny_gltf.h
    [libicu-dev]=unicode/ucsdet.h [libcsv-dev]=csv.h [libutfcpp-dev]=utf8cpp/utf8.h
    [liblua5.4-dev]=lua5.4/lua.h [libgtest-dev]=gtest/gtest.h [libgmock-dev]=gmock/gmock.h
    [libeigen3-dev]=eigen3/Eigen/Core [libnanoflann-dev]=nanoflann.hpp
    [prometheus-cpp-dev]=prometheus/registry.h [libssl-dev]=openssl/ssl.h
    [libgles-dev]=GLES3/gl3.h [libegl-dev]=EGL/egl.h [libglfw3-dev]=GLFW/glfw3.h
    [librecast-dev]=recastnavigation/DetourCrowd.h [libbenchmark-dev]=benchmark/benchmark.h
  )
  local -A program=([g++]=c++ [ninja-build]=ninja [flatbuffers-compiler]=flatc [clang-tools-19]=clang-query-19
    [python3-venv]=python3)
  # Drivers, fonts and ImGui have no fixed place, and CMake or the viewer says what it lacks.
  program+=([xvfb]=Xvfb [libimgui-dev]=true [libegl-mesa0]=true [libgl1-mesa-dri]=true [fonts-wqy-microhei]=true)
  local package missing=()
  for package in "$@"; do
    if [[ -v header[$package] ]]; then
      printf '#if !__has_include(<%s>)\n#error\n#endif\n' "${header[$package]}" |
        c++ -E -x c++ - >/dev/null 2>&1 || missing+=("$package (${header[$package]})")
    else
      command -v "${program[$package]:-$package}" >/dev/null || missing+=("$package")
    fi
  done
  ((${#missing[@]} == 0)) ||
    fail 3 "there is no apt here. Install these, given by their Debian names:$(printf '\n  %s' "${missing[@]}")"
}
