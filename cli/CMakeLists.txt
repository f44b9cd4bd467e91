ostraca_layer(cli PUBLIC ostraca_server PRIVATE CLI11::CLI11)
# Nothing here is where time goes, except the compiler's.
target_compile_options(ostraca_cli PRIVATE -O1)
set_source_files_properties(arguments.cc PROPERTIES
  COMPILE_DEFINITIONS OSTRACA_VERSION="${PROJECT_VERSION}")

add_executable(ostraca main.cc)
target_link_libraries(ostraca PRIVATE ostraca_cli)

add_executable(ostraca-trainer trainer_main.cc)
target_link_libraries(ostraca-trainer PRIVATE ostraca_cli ostraca_learn)
add_dependencies(ostraca ostraca-worker ostraca-trainer workbench)
