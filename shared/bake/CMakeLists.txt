phalanx_library(bake
  PUBLIC phalanx_io phalanx_sim
  PRIVATE absl::int128 tomlplusplus::tomlplusplus pugixml::pugixml PkgConfig::stb)
