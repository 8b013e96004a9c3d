phalanx_program(phalanx-client-sim phalanx_client phalanx_compress phalanx_host phalanx_program PkgConfig::httplib)
