set(OSTRACA_TEST_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Real scans and drawings; the tests in tests/real are skipped without them")

add_library(ostraca_test_support STATIC support/awkward.cc support/casts.cc support/client.cc
            support/mosaics.cc support/museum.cc support/process.cc support/reliefs.cc
            support/scratch.cc support/surfaces.cc)
target_link_libraries(ostraca_test_support PUBLIC ostraca_service ostraca_synthetic)

file(GLOB_RECURSE suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *_test.cc)
add_executable(ostraca-tests main.cc support/daemon.cc support/damage.cc support/forms.cc
               support/program.cc support/samples.cc ${suites})
target_link_libraries(ostraca-tests PRIVATE
  ostraca_test_support ostraca_cli ostraca_training doctest::doctest Eigen3::Eigen opencv::imgcodecs torch
  meshoptimizer::meshoptimizer  PkgConfig::pangocairo PNG::PNG TIFF::TIFF)
target_compile_definitions(ostraca-tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
set_source_files_properties(server/openapi_test.cc PROPERTIES
  COMPILE_DEFINITIONS OSTRACA_DOCS="${PROJECT_SOURCE_DIR}/docs")
# The work is done in the libraries, so optimising the tests would only lengthen the build.
target_compile_options(ostraca-tests PRIVATE -O0)

add_library(ostraca-faults MODULE support/faults.cc)
set_target_properties(ostraca-faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(ostraca-tests ostraca ostraca-faults)

# tools/fuzz builds it with Clang. This keeps it compiling.
add_library(ostraca-fuzz OBJECT fuzz/readers.cc)
target_link_libraries(ostraca-fuzz PRIVATE ostraca_features)

# A process for each file, so that its cases can share what they simulate.
foreach(suite ${suites})
  string(REPLACE "_test.cc" "" name ${suite})
  add_test(NAME ${name} COMMAND ostraca-tests --source-file=*/tests/${suite}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT OSTRACA_TEST_DATA=${OSTRACA_TEST_DATA}
    TIMEOUT 1500
    FAIL_REGULAR_EXPRESSION "test cases: +0 "
    SKIP_REGULAR_EXPRESSION "SKIPPED: no ")
endforeach()

add_test(NAME workbench COMMAND ${NPM} test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/web)
set_tests_properties(workbench PROPERTIES
  ENVIRONMENT OSTRACA_BUILD=${PROJECT_BINARY_DIR}
  COST 1000  # The longest, so it starts first.
  TIMEOUT 1500)

add_test(NAME tools/install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/install_test.sh ${PROJECT_BINARY_DIR})
add_test(NAME tools/slurm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/slurm_test.sh
         ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
set_tests_properties(tools/slurm PROPERTIES SKIP_REGULAR_EXPRESSION "SKIPPED: no ")
add_test(NAME tools/run COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/run_test.sh ${PROJECT_SOURCE_DIR})
add_test(NAME tools/check_layers
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/check_layers_test.sh ${PROJECT_SOURCE_DIR})
