"""Merging facts into records, and checking them against infoboxes."""
