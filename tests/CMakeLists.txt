find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

set(PHALANX_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
  "Third-party maps, trees and models; the tests that need them skip where it is absent")

phalanx_add_folders(.)
