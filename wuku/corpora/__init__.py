"""Labelled corpora in other tools' formats."""
