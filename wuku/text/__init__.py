"""Normalising, sentences and words."""
