phalanx_library(local PUBLIC phalanx_builds phalanx_host)
target_compile_definitions(phalanx_local PRIVATE PHALANX_RELEASE="${PROJECT_VERSION}")
