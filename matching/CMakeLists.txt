ostraca_layer(matching PUBLIC ostraca_features PRIVATE Eigen3::Eigen Ceres::ceres)
