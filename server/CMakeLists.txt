ostraca_layer(server PUBLIC ostraca_service PRIVATE Boost::headers PkgConfig::tomlplusplus)
