"""The predictors. `base.py` has their interface."""
