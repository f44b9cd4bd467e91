ostraca_layer(io
  PUBLIC ostraca_geometry
  PRIVATE Eigen3::Eigen JPEG::JPEG opencv::imgcodecs PNG::PNG TIFF::CXX TIFF::TIFF
          PkgConfig::glib-2.0 PkgConfig::tinygltf ${LIBCSV})
