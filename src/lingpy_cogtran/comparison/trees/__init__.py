"""Family trees from the data: inferring one, and completing one that lacks languages."""
