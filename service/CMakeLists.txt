ostraca_layer(service
  PUBLIC ostraca_evaluation ostraca_indexer ostraca_query ostraca_render
  PRIVATE PkgConfig::glib-2.0)
# It only turns every message into JSON and back, which takes long to optimise.
set_source_files_properties(operations.cc PROPERTIES COMPILE_OPTIONS -O1)
