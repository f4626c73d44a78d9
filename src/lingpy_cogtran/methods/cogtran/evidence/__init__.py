"""What a family says about a query, as arrays for the network."""
