ostraca_layer(service PUBLIC ostraca_indexer ostraca_query)

add_executable(ostraca-worker worker_main.cc)
target_link_libraries(ostraca-worker PRIVATE ostraca_service ostraca_learn)
add_dependencies(ostraca-worker decoys)
