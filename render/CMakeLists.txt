ostraca_layer(render PUBLIC ostraca_features PRIVATE PkgConfig::pangocairo ${POTRACE_LIBRARY})
