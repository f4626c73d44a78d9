"""The readers. `load.py` finds out what a dataset is, and calls the right one."""
