ostraca_layer(indexer PUBLIC ostraca_matching ostraca_store PRIVATE PkgConfig::libxxhash)

add_executable(ostraca-worker worker_main.cc)
target_link_libraries(ostraca-worker PRIVATE ostraca_indexer)
