if(TARGET phalanx-viewer)
  phalanx_program(bench-viewer phalanx_launch phalanx_viewer_render)
  add_dependencies(benchmarks bench-viewer)
endif()
