ostraca_layer(indexer PUBLIC ostraca_store)
