ostraca_layer(cli PUBLIC ostraca_service PRIVATE CLI11::CLI11)
set_source_files_properties(arguments.cc PROPERTIES
  COMPILE_DEFINITIONS OSTRACA_VERSION="${PROJECT_VERSION}")

add_executable(ostraca main.cc)
target_link_libraries(ostraca PRIVATE ostraca_cli)

add_executable(ostraca-trainer trainer_main.cc)
target_link_libraries(ostraca-trainer PRIVATE ostraca_cli ostraca_learn)
add_dependencies(ostraca ostraca-worker ostraca-trainer)
