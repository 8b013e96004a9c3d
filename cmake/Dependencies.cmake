# Every library comes from the system; the build downloads nothing. These are the ones that get
# linked, so the installed package reads this file too.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# The core.
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)

# The client library.
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
if(MINGW)  # The DLL holds all that it needs.
  set_property(TARGET PkgConfig::sodium APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS SODIUM_STATIC)
endif()
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
find_package(absl CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
# Lua built as C++, whose errors unwind the stack and so run destructors.
pkg_check_modules(lua REQUIRED IMPORTED_TARGET lua5.4-c++)
if(PHALANX_CLIENT_ONLY)
  return()
endif()

# The baker and the programs.
find_package(CLI11 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_package(tomlplusplus CONFIG REQUIRED)
pkg_check_modules(icu REQUIRED IMPORTED_TARGET icu-uc icu-i18n)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(tinygltf REQUIRED IMPORTED_TARGET tinygltf)
# It has neither a CMake package nor a pkg-config file.
find_library(PHALANX_LIBCSV csv REQUIRED)
