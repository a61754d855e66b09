"""Folding, sentences and words."""
