foreach(name awkward calibration compare curves daemon groups index museum planted real reliefs subjects)
  add_executable(benchmark-${name} ${name}.cc)
  target_link_libraries(benchmark-${name} PRIVATE ostraca_test_support)
  add_dependencies(benchmark-${name} ostraca-worker)
endforeach()

target_sources(benchmark-curves PRIVATE paper_procedure.cc)
target_link_libraries(benchmark-curves PRIVATE ostraca_training torch)
target_link_libraries(benchmark-index PRIVATE faiss)


add_library(ostraca_served STATIC command.cc served.cc)
target_link_libraries(ostraca_served PUBLIC ostraca_server ostraca_test_support)
add_dependencies(ostraca_served ostraca)
target_link_libraries(benchmark-daemon PRIVATE ostraca_served)

add_executable(benchmark-scale scale/collections.cc scale/costs.cc scale/graph.cc scale/interfaces.cc
               scale/main.cc scale/release.cc scale/searches.cc scale/sweep.cc)
target_link_libraries(benchmark-scale PRIVATE ostraca_served CLI11::CLI11 opencv::imgcodecs)
target_compile_options(benchmark-scale PRIVATE -O1)

# At a tiny size and untimed, so that it keeps working.
add_test(NAME benchmarks/scale
         COMMAND ${PROJECT_SOURCE_DIR}/tests/tools/scale_test.sh $<TARGET_FILE:benchmark-scale>)
set_tests_properties(benchmarks/scale PROPERTIES TIMEOUT 1500)
