"""A linguist's decisions: `file.py` reads them, and `apply.py` makes them hold in a dataset."""
