foreach(case
    TheDemoPlaysAndVerifies
    ResumeStartsAMissingFileAndHarmsNoOther
    AFullDiskEndsTheRecordingAndNotTheMatch
    APortInUseIsOneClearErrorAndLeavesNoFile
    AGivenKeyFileClosesJoiningAndASignalFinishesTheReplay)
  add_test(NAME server.${case}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/programs_test.sh $<TARGET_FILE_DIR:phalanx-server> ${case})
  set_tests_properties(server.${case} PROPERTIES TIMEOUT 60)
endforeach()

add_test(NAME server.KilledAndResumedItLosesNoTickThatAClientSaw
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/crash.sh $<TARGET_FILE_DIR:phalanx-server> 3)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
foreach(suite routes agones)
  add_test(NAME server.${suite} COMMAND ${Python3_EXECUTABLE} -B -m unittest -v test_${suite}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(server.${suite} PROPERTIES TIMEOUT 300 ENVIRONMENT
    "PYTHONPATH=${PROJECT_SOURCE_DIR}/docker;PHALANX_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
endforeach()
