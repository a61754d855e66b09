"""The forms in which facts are written."""
