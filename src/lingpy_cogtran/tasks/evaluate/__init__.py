"""What `cogtran.evaluate` and `cogtran.sigtyp` print and write."""
