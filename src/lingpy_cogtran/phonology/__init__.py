"""Sounds and words, whatever their language: features, alignment, n-grams and sound laws."""
