"""Language and embedding models: the catalogue, the files, and the processes that run them."""
