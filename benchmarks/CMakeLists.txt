foreach(name calibration curves planted real reliefs simulated speed)
  add_executable(benchmark-${name} ${name}.cc)
  target_link_libraries(benchmark-${name} PRIVATE ostraca_test_support opencv::imgcodecs)
  add_dependencies(benchmark-${name} ostraca-worker)
endforeach()

target_sources(benchmark-curves PRIVATE paper_procedure.cc)
target_link_libraries(benchmark-curves PRIVATE ostraca_learn torch)
target_link_libraries(benchmark-calibration PRIVATE ostraca_learn)
