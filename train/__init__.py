"""Fitting, evaluating and distilling models."""
