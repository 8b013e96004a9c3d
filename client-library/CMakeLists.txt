# The C interface around the standard registry. A game makes its own in the same way.
add_library(phalanx_client_library SHARED registry.cc)
target_link_libraries(phalanx_client_library PRIVATE Phalanx::client_core)
set_target_properties(phalanx_client_library PROPERTIES
  OUTPUT_NAME phalanx_client VERSION ${PROJECT_VERSION} SOVERSION 1)
if(MINGW)
  set_target_properties(phalanx_client_library PROPERTIES PREFIX "")
endif()
