# A Debian package for each install component, and one tarball of them all.

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME phalanx)
set(CPACK_PACKAGE_CONTACT "The Phalanx authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "deterministic lockstep battle server")
set(CPACK_PACKAGE_FILE_NAME phalanx-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

set(CPACK_DEBIAN_RUNTIME_PACKAGE_NAME phalanx)
set(CPACK_DEBIAN_RUNTIME_DESCRIPTION
  "The server, its bots, the tool, the client library and the standard content.")

# The drivers and the font are loaded by name, so no program's header lists them.
set(CPACK_DEBIAN_VIEWER_PACKAGE_NAME phalanx-viewer)
set(CPACK_DEBIAN_VIEWER_DESCRIPTION "The reference client, which plays matches and shows replays.")
set(CPACK_DEBIAN_VIEWER_PACKAGE_DEPENDS
  "phalanx (= ${PROJECT_VERSION}), libegl-mesa0 | libegl-vendor, libgl1-mesa-dri")
set(CPACK_DEBIAN_VIEWER_PACKAGE_RECOMMENDS fonts-wqy-microhei)
set(CPACK_DEBIAN_VIEWER_PACKAGE_SUGGESTS ffmpeg)

set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_NAME phalanx-dev)
set(CPACK_DEBIAN_DEVELOPMENT_DESCRIPTION "Headers, static libraries and the CMake package.")
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_DEVELOPMENT_PACKAGE_DEPENDS "phalanx (= ${PROJECT_VERSION})")

include(CPack)
