"""Reading names in normalised text, and deciding whom a name or a value is about."""
