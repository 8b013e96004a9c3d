if(TARGET phalanx-viewer)
  phalanx_program(bench-viewer phalanx_program phalanx_viewer_render)
  add_dependencies(benchmarks bench-viewer)
endif()
