foreach(case
    TheDemoPlaysAndVerifies
    APortInUseIsOneClearErrorAndLeavesNoFile
    AGivenKeyFileClosesJoiningAndASignalFinishesTheReplay)
  add_test(NAME server.${case}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.sh $<TARGET_FILE_DIR:phalanx-server> ${case})
  set_tests_properties(server.${case} PROPERTIES TIMEOUT 60)
endforeach()
