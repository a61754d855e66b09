"""Owners and links for labelled entries, and labels for text that has no infobox."""
