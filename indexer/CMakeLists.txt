ostraca_layer(indexer PUBLIC ostraca_matching ostraca_store PRIVATE PkgConfig::libxxhash)

# A separate library, which keeps LibTorch and the image readers out of the main program.
add_library(ostraca_extractor STATIC extractor.cc)
target_link_libraries(ostraca_extractor PUBLIC ostraca_matching ostraca_network)

add_executable(ostraca-worker worker_main.cc)
target_link_libraries(ostraca-worker PRIVATE ostraca_extractor)
