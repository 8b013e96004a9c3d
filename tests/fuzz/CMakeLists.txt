add_subdirectory(targets)
add_subdirectory(engine)
add_subdirectory(checks)
