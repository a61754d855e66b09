"""The labelling rules, one module for each kind of value."""
