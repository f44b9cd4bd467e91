ostraca_layer(features PUBLIC ostraca_io PRIVATE Eigen3::Eigen PkgConfig::openblas)

# LibTorch insists on being loaded by whatever links it, so its users are a library apart.
add_subdirectory(segmentation/network)
