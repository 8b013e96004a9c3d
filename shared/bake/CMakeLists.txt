phalanx_library(bake PUBLIC phalanx_io PRIVATE absl::int128 tomlplusplus::tomlplusplus PkgConfig::stb)
