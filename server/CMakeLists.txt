phalanx_program(phalanx-server phalanx_host phalanx_program PkgConfig::httplib prometheus-cpp::core)
