cmake_minimum_required(VERSION 3.25)
project(Ostraca VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)

# The layers, from the bottom up. docs/architecture.md says what each is for.
foreach(layer base geometry io features synthetic training matching render store indexer query
              evaluation service server web cli)
  add_subdirectory(${layer})
endforeach()

include(cmake/Packaging.cmake)

enable_testing()
add_subdirectory(tests)
add_subdirectory(benchmarks)
