ostraca_layer(store PUBLIC ostraca_features PRIVATE faiss PkgConfig::libxxhash PkgConfig::rocksdb)
