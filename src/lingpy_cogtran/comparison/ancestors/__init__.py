"""The comparative method over a whole family: regular proto-forms at the nodes of its tree."""
