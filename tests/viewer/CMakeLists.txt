add_subdirectory(windows)
if(NOT TARGET phalanx-viewer)
  return()
endif()
add_subdirectory(render)

foreach(case
    ALockstepPlayerOrdersSquadsAndSteersTheHero
    AStreamedPlayerOrdersSquadsAndSteersTheHero
    ARightDragFormsALineAndKeysSplitAndMerge
    AButtonSetsTheStance
    APlayerChatsInTheLobbyAndSaysReady
    AScenarioIsHostedAgainstBots
    AReplayScrubsBothWays
    AWatchedScenarioReturnsToItsTickAfterEachChange
    AWatchOutlastsSourcesThatHaveNeverBaked
    AVideoIsPlayable
    NoOpenGlAndBadInputAreClearErrors
    ADamagedReplayIsAClearError
    ALostServerIsAClearError)
  add_test(NAME viewer.${case}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/viewer_test.sh $<TARGET_FILE_DIR:phalanx-viewer> ${case})
  set_tests_properties(viewer.${case} PROPERTIES TIMEOUT 180 SKIP_RETURN_CODE 77
    ENVIRONMENT PHALANX_CACHE=${PROJECT_BINARY_DIR}/cache)
endforeach()
