ostraca_layer(evaluation PUBLIC ostraca_query)
