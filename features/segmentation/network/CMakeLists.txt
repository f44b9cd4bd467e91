ostraca_layer(network PUBLIC ostraca_features PRIVATE torch)

configure_file(curves.weights ${OSTRACA_DATA_DIR}/curves.weights COPYONLY)
