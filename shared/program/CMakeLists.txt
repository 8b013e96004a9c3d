phalanx_library(program
  PUBLIC phalanx_io phalanx_text phalanx_state nlohmann_json::nlohmann_json
  PRIVATE CLI11::CLI11 spdlog::spdlog TBB::tbb)
target_include_directories(phalanx_program SYSTEM PRIVATE ${PHALANX_UTFCPP_INCLUDE})

# The paths are relative to the program, so a build tree or an installed tree can be moved whole.
file(RELATIVE_PATH installed_content ${CMAKE_INSTALL_FULL_BINDIR}
  ${CMAKE_INSTALL_FULL_DATADIR}/phalanx/content)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/content ${PROJECT_BINARY_DIR}/content SYMBOLIC)
set_source_files_properties(installation.cc PROPERTIES COMPILE_DEFINITIONS
  "PHALANX_VERSION=\"${PROJECT_VERSION}\";PHALANX_INSTALLED_CONTENT=\"${installed_content}\"")

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  set_source_files_properties(threads.cc PROPERTIES COMPILE_DEFINITIONS PHALANX_THREAD_SANITIZER)
endif()
