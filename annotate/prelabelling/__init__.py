"""Labelling entities in raw text from word lists."""
