ostraca_layer(store PUBLIC ostraca_features PRIVATE faiss PkgConfig::openblas PkgConfig::rocksdb)
