ostraca_layer(geometry PUBLIC ostraca_base opencv::imgproc tsl::robin_map
              PRIVATE Eigen3::Eigen nanoflann::nanoflann)
