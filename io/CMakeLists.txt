# Draco exports another version of tinygltf, so it must come after the one that we compile against.
ostraca_layer(io
  PUBLIC ostraca_geometry
  PRIVATE Eigen3::Eigen JPEG::JPEG PNG::PNG TIFF::CXX TIFF::TIFF meshoptimizer::meshoptimizer
          PkgConfig::glib-2.0 PkgConfig::libexif PkgConfig::librsvg-2.0 PkgConfig::poppler-glib
          OpenSSL::Crypto PkgConfig::libzip PkgConfig::tinygltf PkgConfig::draco ${LIBCSV})
