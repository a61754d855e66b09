"""Finding names in folded text, and deciding whom a name or a value is about."""
