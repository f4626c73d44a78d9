"""Family trees from the data: inferring one, and finding the places of proto-languages."""
