ostraca_layer(cli PUBLIC ostraca_server PRIVATE ostraca_synthetic CLI11::CLI11)
# Nothing here is where time goes, except the compiler's.
target_compile_options(ostraca_cli PRIVATE -O1)

add_executable(ostraca main.cc)
target_link_libraries(ostraca PRIVATE ostraca_cli)

add_executable(make-manual make_manual_main.cc)
target_link_libraries(make-manual PRIVATE ostraca_cli)
add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/ostraca.1.gz
  COMMAND make-manual ${CMAKE_CURRENT_SOURCE_DIR}/manual.roff ${PROJECT_BINARY_DIR}/ostraca.1
  COMMAND gzip -9nf ${PROJECT_BINARY_DIR}/ostraca.1
  DEPENDS make-manual manual.roff)
add_custom_target(manual DEPENDS ${PROJECT_BINARY_DIR}/ostraca.1.gz)

add_executable(ostraca-trainer trainer_main.cc)
target_link_libraries(ostraca-trainer PRIVATE ostraca_cli ostraca_training)
add_dependencies(ostraca ostraca-worker ostraca-trainer manual workbench)
