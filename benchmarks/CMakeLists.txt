add_library(ostraca_benchmark_support STATIC command.cc page.cc served.cc)
target_link_libraries(ostraca_benchmark_support PUBLIC ostraca_server ostraca_test_support)
add_dependencies(ostraca_benchmark_support ostraca)

foreach(name awkward calibration compare curves daemon groups index museum planted real reliefs subjects)
  add_executable(benchmark-${name} ${name}.cc)
  target_link_libraries(benchmark-${name} PRIVATE ostraca_benchmark_support)
endforeach()

target_sources(benchmark-curves PRIVATE paper_procedure.cc)
target_link_libraries(benchmark-curves PRIVATE ostraca_training torch)
target_link_libraries(benchmark-index PRIVATE faiss)

add_executable(benchmark-scale scale/collections.cc scale/costs.cc scale/graph.cc scale/interfaces.cc
               scale/main.cc scale/release.cc scale/searches.cc scale/sweep.cc)
target_link_libraries(benchmark-scale PRIVATE ostraca_benchmark_support CLI11::CLI11 opencv::imgcodecs)
target_compile_options(benchmark-scale PRIVATE -O1)
set_source_files_properties(scale/interfaces.cc PROPERTIES
  COMPILE_DEFINITIONS OSTRACA_WEB="${PROJECT_SOURCE_DIR}/web")

# At a tiny size and untimed, so that it keeps working.
add_test(NAME benchmarks/scale
         COMMAND ${PROJECT_SOURCE_DIR}/tests/tools/scale_test.sh $<TARGET_FILE:benchmark-scale>)
set_tests_properties(benchmarks/scale PROPERTIES TIMEOUT 1500)
