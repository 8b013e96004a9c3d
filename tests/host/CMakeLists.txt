phalanx_test(host phalanx_client phalanx_host phalanx_program)
# The parts of the two programs that need no socket.
target_sources(host_test PRIVATE ${PROJECT_SOURCE_DIR}/client-sim/audit.cc
  ${PROJECT_SOURCE_DIR}/client-sim/tactics.cc ${PROJECT_SOURCE_DIR}/server/routes.cc)
