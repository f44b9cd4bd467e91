# The libraries. `./run` lists the Debian packages that hold them.

find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED)  # Before FAISS, whose own file does not look for it.
find_package(faiss REQUIRED)
find_package(Boost 1.74 REQUIRED)
find_package(cereal REQUIRED)
find_package(Ceres REQUIRED)
find_package(CLI11 REQUIRED)
find_package(doctest REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nanoflann REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
find_package(Torch REQUIRED)
find_package(TIFF REQUIRED COMPONENTS CXX)
find_package(tsl-robin-map REQUIRED)

find_library(LIBCSV csv REQUIRED)


find_package(PkgConfig REQUIRED)
foreach(package draco glib-2.0 libexif libhwy librsvg-2.0 libxxhash libzip libzstd openblas
                pangocairo poppler-glib rocksdb tinygltf tomlplusplus)
  pkg_check_modules(${package} REQUIRED IMPORTED_TARGET ${package})
endforeach()

find_library(POTRACE_LIBRARY potrace REQUIRED)

# Debian ships OpenCV's CMake files only with all of its modules, some 1 GB of packages.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
foreach(module core imgproc imgcodecs)
  find_library(OPENCV_${module} opencv_${module} REQUIRED)
  add_library(opencv::${module} SHARED IMPORTED)
  set_target_properties(opencv::${module} PROPERTIES
    IMPORTED_LOCATION ${OPENCV_${module}}
    INTERFACE_INCLUDE_DIRECTORIES ${OPENCV_INCLUDE_DIR})
endforeach()
