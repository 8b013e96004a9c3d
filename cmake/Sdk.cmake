# The targets that a game links. They have the same names here, for FetchContent, as in the
# installed package, and neither way shows a game more than the public headers.

set(Phalanx_CONTENT_DIR ${PROJECT_SOURCE_DIR}/content CACHE INTERNAL "The standard content")

set(PHALANX_SDK_HEADERS ${PROJECT_BINARY_DIR}/sdk/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS include/*.h shared/math/*.h shared/state/*.h shared/sim/*.h)
add_custom_command(OUTPUT ${PHALANX_SDK_HEADERS}.stamp
  DEPENDS ${headers} ${CMAKE_CURRENT_LIST_DIR}/CopyHeaders.cmake
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${PHALANX_SDK_HEADERS}
    -P ${CMAKE_CURRENT_LIST_DIR}/CopyHeaders.cmake
  COMMAND ${CMAKE_COMMAND} -E touch ${PHALANX_SDK_HEADERS}.stamp)
add_custom_target(phalanx_headers DEPENDS ${PHALANX_SDK_HEADERS}.stamp)

function(phalanx_publish target name)
  add_library(Phalanx::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(${target} SYSTEM INTERFACE $<BUILD_INTERFACE:${PHALANX_SDK_HEADERS}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  add_dependencies(${target} phalanx_headers)
endfunction()

# Makes Phalanx::NAME, which links an internal library and passes on none of its headers or flags.
function(phalanx_front name library)
  add_library(phalanx_sdk_${name} INTERFACE)
  target_link_libraries(phalanx_sdk_${name} INTERFACE $<LINK_ONLY:${library}> ${ARGN})
  phalanx_publish(phalanx_sdk_${name} ${name})
  set_property(GLOBAL APPEND PROPERTY PHALANX_FRONTS phalanx_sdk_${name})
endfunction()

function(phalanx_program_front name library)
  if(TARGET ${library})
    phalanx_front(${name} ${library} phalanx_sdk_extension)
    target_compile_definitions(phalanx_sdk_${name} INTERFACE
      "$<BUILD_INTERFACE:PHALANX_STANDARD_CONTENT=\"${Phalanx_CONTENT_DIR}\">")
  endif()
endfunction()

phalanx_publish(phalanx_client_library client)

phalanx_front(extension phalanx_sim)
target_compile_features(phalanx_sdk_extension INTERFACE cxx_std_20)
target_compile_options(phalanx_sdk_extension INTERFACE -fwrapv)

# Nothing in a game's library calls the C functions, so the linker is told to keep them.
phalanx_front(client_core phalanx_scene phalanx_sdk_extension $<LINK_ONLY:phalanx_local>)
target_link_libraries(phalanx_sdk_client_core INTERFACE
  "$<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_NAME:phalanx_c_api>>")
if(MINGW)
  target_link_options(phalanx_sdk_client_core INTERFACE -static)
else()
  # Clang leaves a sanitizer's own functions for the program to bring.
  if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    target_link_options(phalanx_sdk_client_core INTERFACE LINKER:--no-undefined)
  endif()
  target_link_options(phalanx_sdk_client_core INTERFACE
    "$<BUILD_INTERFACE:LINKER:--version-script=${PROJECT_SOURCE_DIR}/client-library/exports.map>")
endif()

phalanx_program_front(tool phalanx_tools)
phalanx_program_front(server phalanx_server)
phalanx_program_front(bots phalanx_bots)
phalanx_program_front(viewer phalanx_viewer_app)
phalanx_program_front(testing phalanx_testing)
