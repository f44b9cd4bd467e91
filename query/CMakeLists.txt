ostraca_layer(query PUBLIC ostraca_matching ostraca_store PRIVATE Eigen3::Eigen)
