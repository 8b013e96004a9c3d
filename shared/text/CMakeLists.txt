# Text files as people save them. It is apart from io, so that the client library needs no ICU.
phalanx_library(text PUBLIC phalanx_io PRIVATE PkgConfig::icu tomlplusplus::tomlplusplus)
