phalanx_library(builds PUBLIC phalanx_assets phalanx_io PRIVATE nlohmann_json::nlohmann_json)
