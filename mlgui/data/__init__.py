"""Tables, their sources, and the data sets that are built from them."""
