"""The sheet that goes to the field, and the answers that come back."""
