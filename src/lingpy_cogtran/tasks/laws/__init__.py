"""`cogtran.laws`: the historical phonology of a family."""
