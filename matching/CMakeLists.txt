ostraca_layer(matching PUBLIC ostraca_synthetic PRIVATE Eigen3::Eigen)

# The impostor cohort takes seconds to simulate, so the build does it once for every later process.
add_executable(make-cohort pattern/make_cohort_main.cc)
target_link_libraries(make-cohort PRIVATE ostraca_matching)
add_custom_command(OUTPUT ${OSTRACA_DATA_DIR}/decoys.bin
  COMMAND make-cohort ${OSTRACA_DATA_DIR}/decoys.bin
  DEPENDS make-cohort)
add_custom_target(cohort ALL DEPENDS ${OSTRACA_DATA_DIR}/decoys.bin)
