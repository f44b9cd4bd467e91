ostraca_layer(base
  PUBLIC cereal::cereal fmt::fmt nlohmann_json::nlohmann_json opencv::core PkgConfig::libhwy Threads::Threads
  PRIVATE OpenMP::OpenMP_CXX OpenSSL::Crypto PkgConfig::glib-2.0 PkgConfig::libzstd PkgConfig::openblas)
set_source_files_properties(version.cc PROPERTIES
  COMPILE_DEFINITIONS OSTRACA_VERSION="${PROJECT_VERSION}")
