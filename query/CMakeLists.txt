ostraca_layer(query PUBLIC ostraca_store PRIVATE Eigen3::Eigen)

# The decoys take seconds to simulate, so the build does it once for every later process.
add_executable(make-decoys pattern/make_decoys_main.cc)
target_link_libraries(make-decoys PRIVATE ostraca_query)
add_custom_command(OUTPUT ${OSTRACA_DATA_DIR}/decoys.bin
  COMMAND make-decoys ${OSTRACA_DATA_DIR}/decoys.bin
  DEPENDS make-decoys)
add_custom_target(decoys ALL DEPENDS ${OSTRACA_DATA_DIR}/decoys.bin)
