"""Typed values, for aligning infoboxes to text and for reading what is extracted."""
