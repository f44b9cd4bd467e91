ostraca_layer(server PUBLIC ostraca_service PRIVATE Boost::headers PkgConfig::tomlplusplus)
set_source_files_properties(http/openapi.cc PROPERTIES
  COMPILE_DEFINITIONS OSTRACA_VERSION="${PROJECT_VERSION}")
