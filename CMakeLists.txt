cmake_minimum_required(VERSION 3.25)
project(Ostraca VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)

# The layers, from the bottom up. docs/architecture.md says what each is for.
add_subdirectory(base)
add_subdirectory(features)
add_subdirectory(store)
add_subdirectory(query)
add_subdirectory(indexer)
add_subdirectory(service)
add_subdirectory(server)
add_subdirectory(cli)

include(cmake/Packaging.cmake)

enable_testing()
add_subdirectory(tests)
add_subdirectory(benchmarks)
