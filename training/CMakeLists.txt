ostraca_layer(training PUBLIC ostraca_matching ostraca_synthetic PRIVATE torch)

add_executable(train-matching matching_main.cc)
target_link_libraries(train-matching PRIVATE ostraca_training)
