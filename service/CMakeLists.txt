ostraca_layer(service PUBLIC ostraca_indexer ostraca_query PRIVATE PkgConfig::glib-2.0)
# It only turns every message into JSON and back, which takes long to optimise.
set_source_files_properties(operations.cc PROPERTIES COMPILE_OPTIONS -O1)

add_executable(ostraca-worker worker_main.cc)
target_link_libraries(ostraca-worker PRIVATE ostraca_service ostraca_learn)
add_dependencies(ostraca-worker decoys)
