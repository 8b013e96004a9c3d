add_subdirectory(checks)
add_subdirectory(maker)
add_subdirectory(runner)
