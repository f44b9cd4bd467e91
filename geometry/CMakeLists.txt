ostraca_layer(geometry PUBLIC ostraca_base opencv::imgproc PRIVATE Eigen3::Eigen nanoflann::nanoflann)
