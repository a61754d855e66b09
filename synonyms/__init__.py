"""The bundled attribute tables. This package holds data only."""
