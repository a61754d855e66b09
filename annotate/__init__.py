"""Distant supervision: from entries to labelled data."""
