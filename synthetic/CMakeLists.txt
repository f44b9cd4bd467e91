ostraca_layer(synthetic PUBLIC ostraca_features PRIVATE Eigen3::Eigen)
