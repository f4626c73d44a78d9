"""Reconstruction with few proto-forms or none, at the root and at inner nodes."""
