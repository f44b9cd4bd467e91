ostraca_layer(features
  PUBLIC ostraca_base opencv::imgproc
  PRIVATE Eigen3::Eigen JPEG::JPEG nanoflann::nanoflann opencv::imgcodecs PNG::PNG TIFF::CXX
          TIFF::TIFF PkgConfig::glib-2.0 PkgConfig::openblas PkgConfig::pangocairo
          PkgConfig::tinygltf ${LIBCSV})

# LibTorch insists on being loaded by whatever links it, so its users are a library apart.
add_subdirectory(learn)
