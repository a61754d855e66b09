"""Readers of saved pages and dumps."""
