phalanx_test(state phalanx_state)
